//! Clicks on cards, and what Feishu does with the app's answer.

use serde_json::{Map, Value, json};

use crate::card::{self, label_of, options_of, tagged};
use crate::events::TENANT_KEY;
use crate::tenant::{CARD_LIFE, new_id};
use crate::{Answer, Message, Person, Sandbox, Tenant};

/// Holds a card against updates until the click is answered or given up.
struct OpenClick<'a>(&'a Sandbox, &'a str);

impl Drop for OpenClick<'_> {
    fn drop(&mut self) {
        let open = &mut self.0.tenant().hidden.open_clicks;
        if let Some(at) = open.iter().position(|id| id == self.1) {
            open.swap_remove(at);
        }
    }
}

/// What the person's client stops before the app hears of it.
fn stopped(problem: String) -> Answer {
    Answer { status: 400, problem: Some(problem), ..Answer::undelivered() }
}

impl Sandbox {
    /// Clicks a button of `card`, which may be how the message looked some time ago.
    pub async fn click(
        &self,
        person: &Person,
        card: &Message,
        label: &str,
    ) -> reqwest::Result<Answer> {
        self.submit(person, card, label, &[]).await
    }

    /// Fills in controls by name, and clicks the button of their form.
    pub async fn submit(
        &self,
        person: &Person,
        card: &Message,
        label: &str,
        values: &[(&str, &str)],
    ) -> reqwest::Result<Answer> {
        match card.button_elements().find(|button| label_of(button) == label) {
            Some(button) => self.press(person, card, button, values).await,
            None => Ok(stopped(format!("no button says {label:?}, only {:?}", card.buttons()))),
        }
    }

    /// As `submit`, for a button given by its JSON, since two can have one label.
    pub async fn press(
        &self,
        person: &Person,
        card: &Message,
        button: &Value,
        values: &[(&str, &str)],
    ) -> reqwest::Result<Answer> {
        let action = self.tenant().action(card, button, values);
        match action {
            Ok(Some(action)) => self.act(person, card, action).await,
            Ok(None) => Ok(Answer::undelivered()),
            Err(problem) => Ok(stopped(problem)),
        }
    }

    /// Sends any `action`, such as the `option` of a picker outside a form.
    pub async fn act(
        &self,
        person: &Person,
        card: &Message,
        mut action: Value,
    ) -> reqwest::Result<Answer> {
        let Some(fields) = action.as_object_mut() else {
            return Ok(stopped("an action is an object".into()));
        };
        fields.insert("timezone".into(), json!("Asia/Shanghai"));
        let event = json!({
            "operator": {"open_id": person.open_id, "tenant_key": TENANT_KEY}, "token": new_id("c-"),
            "host": "im_message", "action": action,
            "context": {"open_message_id": card.id, "open_chat_id": card.chat_id},
        });
        let event = {
            let mut tenant = self.tenant();
            if tenant.age(&card.id) > CARD_LIFE {
                return Ok(stopped("the card is over 14 days old".into()));
            }
            tenant.hidden.open_clicks.push(card.id.clone());
            tenant.envelope("card.action.trigger", tenant.now() * 1000, &event)
        };
        let open = OpenClick(self, &card.id);
        let mut answer = self.emit(event).await?;
        let apply = |tenant: &mut Tenant| tenant.apply(card, &answer);
        answer.problem = self.tenant().journalled_click(person, &answer, apply).err();
        drop(open);
        self.0.calls.send_replace(());
        Ok(answer)
    }
}

impl Tenant {
    /// `None` for a button that only opens a link or resets its form.
    fn action(
        &self,
        card: &Message,
        button: &Value,
        values: &[(&str, &str)],
    ) -> Result<Option<Value>, String> {
        if button["disabled"] == true {
            return Err("the button is disabled".into());
        }
        let mut action = json!({"tag": "button"});
        if let Some(name) = button.get("name") {
            action["name"] = name.clone();
        }
        let mut forms =
            tagged(&card.content).into_iter().filter(|element| element["tag"] == "form");
        match (forms.find(|form| tagged(form).contains(&button)), card::callback_of(button)) {
            (Some(form), _) if button["form_action_type"] == "submit" => {
                action["form_value"] = self.form_value(form, &card.chat_id, values)?.into();
            }
            _ if !values.is_empty() => return Err("the button submits no form".into()),
            (None, Some(value)) => action["value"] = value.clone(),
            _ => return Ok(None),
        }
        Ok(Some(action))
    }

    fn form_value(
        &self,
        form: &Value,
        chat_id: &str,
        values: &[(&str, &str)],
    ) -> Result<Map<String, Value>, String> {
        let controls = tagged(form)
            .into_iter()
            .filter(|element| card::is_control(element) && element["tag"] != "button");
        let controls: Vec<_> = controls.collect();
        if let Some((name, _)) =
            values.iter().find(|(name, _)| controls.iter().all(|control| control["name"] != *name))
        {
            return Err(format!("the form has no control named {name:?}"));
        }
        let mut filled = Map::new();
        for control in controls {
            let name = control["name"].as_str().unwrap_or_default();
            let given: Vec<_> =
                values.iter().filter(|(key, _)| *key == name).map(|(_, value)| *value).collect();
            if let Some(value) = given.iter().find(|value| !self.accepts(control, chat_id, value)) {
                return Err(format!("{name} does not take {value:?}"));
            }
            let value = match (given.last(), control["tag"].as_str().unwrap_or_default()) {
                (None, _) => preset(control),
                (Some(_), "multi_select_static" | "multi_select_person") => json!(given),
                (Some(value), "checker") => json!(*value == "true"),
                (Some(value), _) => json!(value),
            };
            if control["required"] == true && (value.is_null() || value == "") {
                return Err(format!("{name} is required"));
            }
            if !value.is_null() {
                filled.insert(name.to_owned(), value);
            }
        }
        Ok(filled)
    }

    fn accepts(&self, control: &Value, chat_id: &str, value: &str) -> bool {
        let options = options_of(control);
        match control["tag"].as_str().unwrap_or_default() {
            "input" => {
                value.chars().count() as u64 <= control["max_length"].as_u64().unwrap_or(1000)
            }
            "select_person" | "multi_select_person" if options.is_empty() => self
                .chats
                .get(chat_id)
                .is_some_and(|chat| chat.members.iter().any(|member| member.open_id == value)),
            tag if tag.contains("select") => options.iter().any(|(_, offered)| offered == value),
            _ => true,
        }
    }

    /// The error has the code that the person would see.
    fn apply(&mut self, clicked: &Message, answer: &Answer) -> Result<(), String> {
        if answer.status != 200 {
            return Err(format!("200671: the app answered with HTTP {}", answer.status));
        }
        let toast_fits = |toast: &Value| {
            ["info", "success", "error", "warning"].iter().any(|kind| toast["type"] == *kind)
                && (toast["content"].is_string() || toast["i18n"].is_object())
        };
        if !answer.body.is_object() || !answer.body.get("toast").is_none_or(toast_fits) {
            return Err("200672: the answer is not an object with a toast or a card".into());
        }
        let Some(card) = answer.body.get("card") else { return Ok(()) };
        let new = &card["data"];
        if card["type"] != "raw" || !new.is_object() {
            return Err("200672: the card must be of type raw, with an object as its data".into());
        }
        if new["schema"] != "2.0" {
            return Err("200830: a 2.0 card cannot become a 1.0 card".into());
        }
        card::check(self, &clicked.chat_id, new).map_err(|flaw| format!("200673: {flaw}"))?;
        self.end_overdue_streams();
        if self.find_message(&clicked.id).is_some_and(|message| card::streams(&message.content)) {
            return Err("an answer cannot update a card that is streaming".into());
        }
        self.redraw(&clicked.id, new.clone());
        Ok(())
    }
}

/// What an untouched control submits. An empty picker submits nothing.
fn preset(control: &Value) -> Value {
    let options = options_of(control);
    match control["tag"].as_str().unwrap_or_default() {
        "input" => json!(control["default_value"].as_str().unwrap_or_default()),
        "checker" => json!(control["checked"] == true),
        "select_static" | "select_person" => {
            let named = options.iter().find(|(_, value)| control["initial_option"] == **value);
            let numbered =
                || options.get((control["initial_index"].as_u64()? as usize).checked_sub(1)?);
            json!(named.or_else(numbered).map(|(_, value)| value))
        }
        _ => ["selected_values", "initial_date", "initial_time", "initial_datetime"]
            .iter()
            .find_map(|key| control.get(key).cloned())
            .unwrap_or_default(),
    }
}
