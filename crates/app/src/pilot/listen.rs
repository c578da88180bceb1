//! Listening to a voice message. What is heard is shown, and then read as if it had been typed.

use domain::chat::{Incoming, Kind};
use domain::language::Language;
use domain::speech::SpeechError;

use super::Step;
use crate::jobs::{self, Work};
use crate::wording::Reply;
use crate::{Result, errand, voice};

impl Step<'_> {
    pub(super) async fn listen(&self, message: &Incoming) -> Result<()> {
        let (task, ledger) = (&self.task, &self.ports.ledger);
        let heard = self.hear(message).await?;
        let (chat_id, now) = (&message.place.chat_id, ledger.clock.now());
        let writes = match heard {
            Ok(text) => {
                let mut masked = text.clone();
                self.ports.vault.mask(chat_id, vec![&mut masked]).await?;
                let shown = Reply::Heard(&masked).words(Language::of(&text));
                let typed = Incoming { kind: Kind::Words, text, sound: None, ..message.clone() };
                vec![
                    voice::keep(message, &masked, now),
                    crate::memory::trace::copied(
                        &message.sender_id,
                        &voice::key(chat_id, &message.place.message_id),
                        now + voice::KEEP_SPOKEN,
                    ),
                    errand::answer(task, shown, now),
                    jobs::enqueue(chat_id, &message.place.message_id, Work::Read(typed), now, now),
                ]
            }
            Err(why) => {
                vec![errand::answer(task, Reply::Unheard(why).words(task.request.language), now)]
            }
        };
        self.end_errand(writes).await
    }

    async fn hear(&self, message: &Incoming) -> Result<std::result::Result<String, SpeechError>> {
        let (Some(office), Some(key)) = (self.ports.office.as_deref(), &message.sound) else {
            return Ok(Err(SpeechError::Unfetched));
        };
        match office.recording(&message.place.message_id, key).await? {
            Ok(recording) => match &self.ports.recogniser {
                Some(recogniser) => voice::words_in(&**recogniser, &recording).await,
                None => voice::words_in(office, &recording).await,
            },
            Err(why) => Ok(Err(why)),
        }
    }
}
