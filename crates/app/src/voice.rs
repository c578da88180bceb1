//! Voice messages. What is heard is shown, and then read as if it had been typed.

use domain::chat::{Incoming, Kind};
use domain::language::Language;
use domain::speech::{Recording, SpeechError};

use crate::chats::{self, KEEP_SPOKEN};
use crate::context::JobRun;
use crate::jobs::{self, Job};
use crate::ports::Recogniser;
use crate::wording::Reply;
use crate::{Error, Result, tasks, traces};

/// Only a passing fault is an error.
pub(crate) async fn words_in(
    recogniser: &dyn Recogniser,
    recording: &Recording,
) -> Result<std::result::Result<String, SpeechError>> {
    match recogniser.recognise(recording).await {
        Ok(words) if words.contains(char::is_alphanumeric) => Ok(Ok(words.trim().to_owned())),
        Ok(_) => Ok(Err(SpeechError::Silent)),
        Err(Error::Rejected(failure)) => {
            tracing::warn!(failure.detail, "the recogniser refused");
            Ok(Err(SpeechError::NotSetUp))
        }
        Err(error) => Err(error),
    }
}

pub(crate) async fn listen(run: &JobRun<'_>, message: &Incoming) -> Result<()> {
    let (task, db) = (run.task, &run.services.db);
    let heard = transcribe(run, message).await?;
    let (chat_id, now) = (&message.place.chat_id, db.now());
    let writes = match heard {
        Ok(text) => {
            let mut masked = text.clone();
            run.services.vault.mask(chat_id, vec![&mut masked]).await?;
            let shown = Reply::Heard(&masked).words(Language::of(&text));
            let typed = Incoming { kind: Kind::Words, text, sound: None, ..message.clone() };
            vec![
                chats::keep_spoken(message, &masked, now),
                traces::copied(
                    &message.sender_id,
                    &chats::spoken_key(chat_id, &message.place.message_id),
                    now + KEEP_SPOKEN,
                ),
                tasks::reply_job(task, shown, now),
                jobs::enqueue(chat_id, &message.place.message_id, Job::Read(typed), now, now),
            ]
        }
        Err(why) => {
            vec![tasks::reply_job(task, Reply::Unheard(why).words(task.request.language), now)]
        }
    };
    run.end(writes).await
}

async fn transcribe(
    run: &JobRun<'_>,
    message: &Incoming,
) -> Result<std::result::Result<String, SpeechError>> {
    let (Some(office), Some(key)) = (run.services.office.as_deref(), &message.sound) else {
        return Ok(Err(SpeechError::Unfetched));
    };
    match office.recording(&message.place.message_id, key).await? {
        Ok(recording) => match &run.services.recogniser {
            Some(recogniser) => words_in(&**recogniser, &recording).await,
            None => words_in(office, &recording).await,
        },
        Err(why) => Ok(Err(why)),
    }
}
