//! Telling office chatter from work.

use std::collections::{HashMap, HashSet};

use super::sentence::Sentence;
use crate::language::patterns::{cue, patterns};
use crate::language::values::Form;

/// A leisure word that recurs in this many stretches of the chat is about the team's work, as
/// "cake" is in a bakery.
const RECURRING_STRETCHES: usize = 3;
const TURNS_BETWEEN_STRETCHES: usize = 4;
/// From this amount, money is taken to be about work.
const SERIOUS_MONEY: f64 = 300.0;

patterns! { cue:
    LEISURE = r"外卖|奶茶|咖啡|拿铁|[早午晚]饭|[夜宵]{2}|吃[饭啥什的完点]|好吃|[去来]吃|零食|水果|蛋糕|火锅|烧烤|食堂|下午茶|请客|拼单|有人拼|占个?座|周末(?:有人|谁|去)|老地方|新开了?家|
        饿|困死|好困|[才没去]睡|失眠|起床|天气|下[大暴]?雨|下雪|降温|好[冷热]|[冷热冻]死|带伞|堵车|堵[在死]|地铁上|[坐挤赶]地铁|停车位|挪车|快递到|取快递|
        拿快递|猫|狗|[我家]娃|接娃|[接送]孩子|我[儿女]|闺女|老婆|老公|我[妈爸]|生日|看[牙病]|牙医|拔牙|感冒|发烧|体检|健身|跑步|减肥|
        [打看踢]球|羽毛球|篮球|足球|球赛|钓鱼|爬山|电影|追剧|综艺|游戏|演唱会|抢票|抢到|旅游|度假|放假|红包|彩票|股票|基金|
        谁的|充电[器线宝]|伞|工牌|耳机|杯子|空调|电梯|楼下|哈哈哈|笑死|先[撤溜走]了|菜场|开黑|孙[子女]|逛街|理发|宠物|打折了|下班了|
        \b(?:lunch|dinner|breakfast|coffees?|pizzas?|tacos?|sushi|burgers?|sandwich(?:es)?|snacks?|cakes?|cookies|biscuits|
        do(?:ugh)?nuts?|bagels?|bread|beers?|drinks|pub|happy hour|hungry|starving|fridge|microwave|kettle|mug|weather|raining|
        snowing|freezing|umbrella|traffic jam|stuck in traffic|commute|dogs?|puppy|cats?|kitten|
        my (?:kids?|son|daughter|wife|husband|partner|mum|mom|dad|car|bike|train|bus|back|knee)|birthday|dentist|haircut|gym|yoga|
        marathon|football|soccer|tennis|badminton|golf|the (?:game|match)|movie|netflix|episode|finale|concert|vacation|holiday pics|
        wordle|whose|charger|headphones|my keys|rugby|cricket|fantasy|toddler|bike|elevator|surf\w*|hangover|hungover|weekend plans|lmao|brb|off topic|unrelated|running late|staff room|bye|pilates|off to)\b";
    /// Private life and lost property, in any trade.
    PERSONAL = r"我家|我[们]?(?:表|堂|老丈|婆婆|邻居|孙|弟|妹|哥|姐)|谁(?:捡|看见|看到|拿了|把我)|
        \b(?:my (?:sister|brother|neighbou?r|nephew|niece|gran\w*|landlord|flat|house|garden|phone)|any(?:one|body) (?:seen|else|want|fancy|know a)|(?:someone|somebody|who) (?:left|took|ate)|who wants)\b";
    BUSINESS = r"预算|报价|费用|成本|单价|人均|每人|采购|供应商|合同|方案|负责|截止|定[在为]|[改推挪]到|
        \b(?:budget|quoted?|costs?|price|per (?:head|person|guest)|a head|supplier|vendor|contract|deadline|cater\w+|guests|attendees)\b";
}

pub fn without(mut sentences: Vec<Sentence<'_>>) -> Vec<Sentence<'_>> {
    let mut seen: HashMap<String, (usize, usize)> = HashMap::new();
    for said in &sentences {
        for word in LEISURE.find_iter(&said.text.to_ascii_lowercase()) {
            let (stretches, last) = seen.entry(word.as_str().to_owned()).or_insert((1, said.turn));
            *stretches += usize::from(said.turn - *last >= TURNS_BETWEEN_STRETCHES);
            *last = said.turn;
        }
    }
    // In a long chat even "lunch" recurs, so the threshold rises with its length.
    let bar = RECURRING_STRETCHES.max(sentences.last().map_or(0, |last| last.turn) / 25);
    let mut idle_turns = HashSet::new();
    sentences.retain(|said| {
        let low = said.text.to_ascii_lowercase();
        let is_idle = PERSONAL.is_match(&low)
            || LEISURE.find_iter(&low).any(|word| seen[word.as_str()].0 < bar);
        let answers_chatter = said.replies_to.is_some_and(|turn| idle_turns.contains(&turn));
        let is_chatter = (is_idle || answers_chatter) && !is_serious(said);
        if is_chatter && said.text.len() == said.message.text.trim().len() {
            idle_turns.insert(said.turn);
        }
        !is_chatter
    });
    sentences
}

/// It has a word or a value that chatter seldom has.
pub fn is_serious(said: &Sentence) -> bool {
    let is_large = |number: &str| number.parse().is_ok_and(|number: f64| number >= SERIOUS_MONEY);
    BUSINESS.is_match(&said.shape)
        || said.values.iter().any(|value| match value.form {
            Form::Money | Form::Scaled => {
                !PERSONAL.is_match(&said.shape) && value.normalized.as_deref().is_some_and(is_large)
            }
            Form::Day | Form::Percent => !said.asks,
            _ => false,
        })
}
