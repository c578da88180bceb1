//! Telling office chatter from work.

use std::collections::HashMap;

use super::clause::Clause;
use super::cue::cues;
use super::turn::Turn;
use super::values::Form;

/// A word that comes back in this many stretches of the talk is the team's trade.
const STRETCHES_OF_A_TRADE: usize = 3;
const TURNS_BETWEEN_STRETCHES: usize = 4;
/// No snack costs this much.
const SERIOUS_MONEY: f64 = 300.0;

cues! {
    LEISURE = r"外卖|奶茶|咖啡|拿铁|[早午晚]饭|[夜宵]{2}|吃[饭啥什的完点]|好吃|[去来]吃|零食|水果|蛋糕|火锅|烧烤|食堂|下午茶|请客|拼单|有人拼|
        饿|困死|好困|[才没去]睡|失眠|起床|天气|下[大暴]?雨|下雪|降温|好[冷热]|[冷热冻]死|带伞|堵车|堵[在死]|地铁上|[坐挤赶]地铁|停车位|挪车|快递到|取快递|
        拿快递|猫|狗|[我家]娃|接娃|[接送]孩子|我[儿女]|闺女|老婆|老公|我[妈爸]|生日|看[牙病]|牙医|拔牙|感冒|发烧|体检|健身|跑步|减肥|
        [打看踢]球|羽毛球|篮球|足球|球赛|钓鱼|爬山|电影|追剧|综艺|游戏|演唱会|抢票|抢到|旅游|度假|放假|红包|彩票|股票|基金|
        谁的|充电[器线宝]|伞|工牌|耳机|杯子|空调|电梯|楼下|哈哈哈|笑死|先[撤溜走]了|菜场|开黑|孙[子女]|逛街|理发|宠物|打折了|下班了|
        \b(?:lunch|dinner|breakfast|coffees?|pizzas?|tacos?|sushi|burgers?|sandwich(?:es)?|snacks?|cakes?|cookies|biscuits|
        do(?:ugh)?nuts?|bagels?|bread|beers?|drinks|pub|happy hour|hungry|starving|fridge|microwave|kettle|mug|weather|raining|
        snowing|freezing|umbrella|traffic jam|stuck in traffic|commute|dogs?|puppy|cats?|kitten|
        my (?:kids?|son|daughter|wife|husband|partner|mum|mom|dad|car|bike|train|bus|back|knee)|birthday|dentist|haircut|gym|yoga|
        marathon|football|soccer|tennis|badminton|golf|the (?:game|match)|movie|netflix|episode|finale|concert|vacation|holiday pics|
        wordle|whose|charger|headphones|my keys|rugby|cricket|fantasy|toddler|bike|elevator|surf\w*|hangover|hungover|weekend plans|lmao|brb|off topic|unrelated|running late)\b";
    PERSONAL = r"我|生日|\b(?:i|i'm|my|birthday)\b";
    pub BUSINESS = r"预算|报价|费用|成本|单价|人均|每人|采购|供应商|合同|方案|负责|截止|定[在为]|[改推挪]到|
        \b(?:budget|quoted?|costs?|price|per (?:head|person|guest)|a head|supplier|vendor|contract|deadline|cater\w+|guests|attendees)\b";
}

pub fn mark(turns: &mut [Turn]) {
    let mut seen: HashMap<String, (usize, usize)> = HashMap::new();
    for turn in turns.iter() {
        for word in turn.clauses.iter().flat_map(|clause| LEISURE.find_iter(&clause.shape)) {
            let (stretches, last) = seen.entry(word.as_str().to_owned()).or_insert((1, turn.index));
            *stretches += usize::from(turn.index - *last >= TURNS_BETWEEN_STRETCHES);
            *last = turn.index;
        }
    }
    // In a long chat even lunch comes back, so the bar rises with its length.
    let bar = STRETCHES_OF_A_TRADE.max(turns.len() / 25);
    let idle = |clause: &Clause| {
        let dated = clause.values.iter().any(|reading| reading.form == Form::Day)
            && !PERSONAL.is_match(&clause.shape);
        !serious(clause)
            && !dated
            && LEISURE.find_iter(&clause.shape).any(|word| seen[word.as_str()].0 < bar)
    };
    let mut chatter_at: Option<usize> = None;
    let mut wholly_casual = Vec::with_capacity(turns.len());
    for turn in turns.iter_mut() {
        for sentence in turn.clauses.split_inclusive_mut(|clause| clause.ends_sentence) {
            if sentence.iter().any(idle) {
                for clause in sentence {
                    clause.casual = idle(clause) || !serious(clause) && !weighty(clause);
                }
            }
        }
        let opens_chatter = turn.clauses.iter().all(|clause| clause.casual);
        let length: usize = turn.clauses.iter().map(|clause| clause.text.len()).sum();
        let answers_chatter = match turn.replies_to {
            Some(earlier) => wholly_casual[earlier],
            None => chatter_at.is_some_and(|at| at + 1 == turn.index) && length <= 16,
        };
        if opens_chatter && !turn.clauses.is_empty() {
            chatter_at = Some(turn.index);
        } else if answers_chatter
            && !turn.clauses.iter().any(|c| serious(c) || weighty(c) || c.asks)
        {
            turn.clauses.iter_mut().for_each(|clause| clause.casual = true);
        }
        wholly_casual.push(turn.is_casual() && turn.work().next().is_none());
    }
}

pub fn serious(clause: &Clause) -> bool {
    let large = |number: &str| number.parse().is_ok_and(|number: f64| number >= SERIOUS_MONEY);
    BUSINESS.is_match(&clause.shape)
        || clause.values.iter().any(|reading| {
            matches!(reading.form, Form::Money | Form::Scaled)
                && reading.value.normalized.as_deref().is_some_and(large)
        })
}

/// Holds a value that chatter seldom has, so it survives chatter next to it.
pub fn weighty(clause: &Clause) -> bool {
    clause.values.iter().any(|reading| matches!(reading.form, Form::Day | Form::Percent))
}
