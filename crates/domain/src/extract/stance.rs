//! How a turn takes what was said before it.

use super::clause::Clause;
use super::cue::cues;
use super::reasons::OBSTACLE;
use super::turn::Turn;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    Accepts,
    Rejects,
    /// Gives up the speaker's own position.
    Concedes,
    Neutral,
}

cues! {
    ACCEPTS = r"^(?:那|嗯+|我看|我觉得)?(?:<who>)?(?:(?:好的?|好嘞|好滴|行|可以?|成|中|对+|是的|嗯+|妥了?|得嘞|没错|收到|准了?|批了|[同赞][意成]|支持|没问题|没意见|
        没毛病|靠谱|合理|不错|通过|够了?|ok+|\+<figure>)[的啊呀哈吧了]*(?:<who>)?$|就这[么个样]|就按|按这个|就它|定了|这个[好行可]|好主意|可以有|同意)|^[^不没 ]{2,6}(?:可以|没问题)$|
        ^(?:(?:oh|ah|ok|okay) )?(?:yes|yep|yeah|yup|ok+|okay|k|sure|fine|agreed?|approved|deal|done|perfect|great|good|cool|correct|confirmed|
        do it|go for it|go ahead|love (?:it|that)|(?:i )?like (?:it|that)|sounds (?:good|right|fine|great)|sgtm|lgtm|makes sense|works|
        that works|that's (?:fine|right|good)|let's do (?:it|that)|(?:i )?can live with|no objection|book it|lock it|ship it|i'm in|will do|on it)\b";
    pub REJECTS = r"^(?:那|这个?|那个)?(?:不|别|不了|不用了?|不要|没必要|算了|不是吧?|不对|no|nope|nah)[啊吧呀]?$|不行|不可以|不同意|不合适|不靠谱|不现实|不划算|
        不考虑|不[做搞批投租买加请]了?$|没戏|用不[了着]|不建议|反对|否了|免谈|别[想闹搞]|太[贵高多少低晚早赶紧远慢长短大小]|来不及|不够|做不到|接受不了|不能接受|
        ^(?:no|nope|nah|absolutely not|hard no|not a chance|god no|please no)\b(?: way| thanks| chance|$)|\b(?:(?:way |far )?too (?:much|many|high|low|
        expensive|pricey|late|early|soon|tight|far|risky|long|short|small|big|few|slow|steep)|(?:won't|doesn't|wouldn't|not going to) (?:work|fly|cut it)|
        disagree|not (?:enough|happening|doing that|an option|worth|keen|a fan)|can't (?:afford|do that|justify)|rather not|bad idea|overkill|veto|no way|let's not)\b|^pass$|^not (?:on|with|this|now|at|in|for|a|if|really)\b";
    /// The speaker's own dissent, with any object that only points at what was said.
    DISAGREES = r"^(?:<who> ?)?(?:但是?|不过|可是|抱歉|这[一个]?[点数]?|[^ ]{0,12}我们?(?:这边|个人)?)?(?:坚决|完全|强烈|还是|表示|[并可也]|真的?)*
        (?:不(?:太|能|是很)?(?:同意|赞[成同]|认[同可]|接受)|反对|[有持](?:异议|不同的?(?:意见|看法))|不这[么样](?:看|认为|觉得|想)|不敢苟同|接受不了|(?:没法|无法)(?:同意|接受))
        (?:(?:这个?|你的?|<who>的?)(?:数字?|看法|说法|意见|观点|方案|安排|建议)?)?|
        (?:^(?:<who> )?|\b(?:i|we)(?:'d|'m|'re| am)? )(?:(?:really|strongly|totally|completely|respectfully|still|have to|must|would|just) )*
        (?:disagree|(?:don't|do not|can't|cannot) (?:agree|accept)|object|beg to differ|don't think so|push back|not convinced|(?:against|opposed to) (?:that|this|it))\b
        (?: (?:with|to|on))?(?: (?:that|this|your) (?:number|figure|amount|date|estimate|plan|view))?";
    /// 不同意的举手, 不同意也得做 and "if we disagree" state no dissent.
    NO_DISSENT = r"(?:同意|赞[成同]|认[同可]|接受|反对)(?:的|也|就|意见|票)|如果|要是|\b(?:if|unless)\b";
    /// Turns to another matter.
    pub DIGRESSES = r"^(?:另外|还有|此外|对了|顺便|至于)|^(?:and )?(?:also|btw|by the way|separately|anyway|as for)\b";
    CONCEDES = r"^(?:那|那就)?(?:行吧|好吧|也行|也对|也是|算了|认了?|服了)$|听你的?|听<who>|依你|你说[得的]对|<who>说[得的]对|有道理|我收回|我错了|说服|按你[说的]|我没意见了|那没意见|不争了|
        \b(?:fair enough|fair point|good point|you're right|you win|you've convinced me|i'm (?:sold|convinced)|i stand corrected|i take (?:it|that) back|point taken|
        have it your way|i'll drop it|i concede|your way|ok(?:ay)? fine)\b|^(?:ok )?fair$";
    pub RETRACTS = r"当我没说|^那?算了|我收回|^\b(?:never ?mind|nvm|forget (?:it|that|i said)|scrap that|ignore me)\b";
    pub DEFERS = r"再[议定说聊谈讨]|再想想|再商量|再看看?$|别争|别吵|再答复|让[^ ]{1,6}选$|等.{0,12}(?:意见|答复|表态)|[跟和].{1,8}(?:商量|请示)|请示一?下|表决|投票|下结论|说了不算|谈不拢|协调一下|都记[下着]|两个[数方].{0,4}都|先这样挂|留[到给].{0,8}[会定]|回头[再定]|[再后]面?定$|再考虑|[先暂]时?(?:不定|挂|放|搁|空|别定|别答复)|不定了?$|搁置|待定|待议|没定|未定|定不[了下]|没[有个]?结论|没谈拢|
        没达成|没统一|各执|保留意见|[等让请找由交].{0,12}(?:拍板|定夺|来定|决定|裁|定$|定吧)|上会|会上[定说讨再]|悬着|有分歧|僵|
        \b(?:unresolved|undecided|not (?:yet )?(?:decided|settled|resolved|agreed|deciding|settling|resolving)|(?:still|stays|remains|is|(?:leav|keep)\w*(?: \w+){1,4}) open|
        open (?:question|item|point|for now)|tbd|tbc|park(?:ed|ing)? (?:it|this|that|the)|parked|table (?:it|this|that|the)|revisit|come back to|circle back|
        agree to disagree|sleep on it|no (?:decision|agreement)|take (?:it|this|that) (?:to|offline|up)|escalat(?:e|ing) (?:it|this|that|to)|(?:will|can|to|'ll) (?:decide|settle|make the call|break the tie)|
        decides|\w+'s call|up in the air|up for (?:debate|discussion)|no consensus|one for the \w+|not (?:our|my) call|haven't (?:agreed|decided|settled)|pick (?:it|this) up (?:on |next )?<when>|stalemate|deadlock\w*|going in circles|raise it with|put it to|both (?:numbers|options|figures) (?:in|to)|not agreed|unsettled|on hold|think about it|(?:don't|won't|can't|not going to) (?:agree|settle|decide|resolve))\b";
    pub INSISTS = r"坚持|还是觉得|还是[要得认]|我还是|不[能会]?[让退松]|口径不变|底线|一分不|少不了|\b(?:still|sticking|stand by|insist|not budging|i maintain)\b";
    /// Closes a matter.
    pub RULES = r"那就|就按|就定|就这么|定了|拍板|敲定|最终|折中|各退|为准|^[按定]|^就|
        \b(?:go with|going with|final|decided|decision|settled|lock(?:ed|ing)?|it is$|then$|split the difference|meet (?:in the middle|at)|compromise|call it|approved)\b";
    pub SUGGESTS = r"^(?:那|我们|咱们?)*(?:要不|不如|干脆|或者|建议|我建议|我提议|可以考虑|能不能|能否|是不是可以)|怎么样|咋样|如何|行不行?$|行吗|可以吗|好不好|
        \b(?:how about|what about|what if|why not|any chance|why don't we|should we|shall (?:we|i)|could we|can we|we could|could do|could go|maybe|perhaps|suggest|propose)\b|^could (?:get|try|add|ask|hire|use)\b";
    /// Marks a value as the speaker's own view or limit.
    pub OPINION = r"我(?:们|这边|个人)?(?:还是)?(?:觉得|认为|看|想|要|主张|倾向|建议|的意[思见])|至少|起码|撑死|不少了|最[多少低]|顶[多天]|只[能给够做批]|就够|够了|不能[超低少高]|封顶|上限|坚持|得要|总行|不能再|
        \b(?:i (?:still |really )?(?:think|want|say|reckon|prefer|vote|need)|i'd|i'm not keen|imo|my (?:vote|view|number)|at (?:least|most)|no (?:more|less) than|max|maximum|minimum|tops|
        can only|only (?:do|go|have|afford|covers?|allows?|stretch\w*)|should be|needs? to be|has to be|is (?:plenty|enough)|we need|cap)\b";
    /// Any sign that something is amiss, far short of a no.
    FAULT = r"[不没][^错问过少了]|[太贵悬]|^那天|这么[多高少久]|[高低多少早晚]了|\b(?:not|no|too|never|\w+n['’]t|cant|wont|dont|ouch|yikes|steep|stuck|a lot|full|that (?:day|week)|bad news|problem|but)\b";
    NOD = r"^(?:\[(?:ok|OK|Ok|赞|强|完成|好的|THUMBSUP|thumbsup|DONE|\+1)\]|👍|👌|✅|\+1)";
}

pub fn finds_fault(turn: &Turn) -> bool {
    turn.says(&FAULT) || turn.says(&OBSTACLE)
}

/// If the speaker says that they disagree, the words that say with what.
pub fn disagreement<'a>(clause: &'a Clause) -> Option<&'a str> {
    let cue = DISAGREES.find(&clause.shape)?;
    (!clause.asks && !NO_DISSENT.is_match(&clause.shape)).then(|| &clause.masked[cue.end()..])
}

pub fn of(turn: &Turn) -> Stance {
    let opening = || turn.work().take(2).map(|(_, clause)| clause).filter(|clause| !clause.asks);
    let opens_with =
        |cue: &regex::Regex| opening().any(|clause: &Clause| cue.is_match(&clause.shape));
    let first_accepts = opening().next().is_some_and(|clause| ACCEPTS.is_match(&clause.shape));
    let disagrees = || opening().any(|clause| disagreement(clause).is_some());
    if turn.says(&CONCEDES) {
        Stance::Concedes
    } else if !first_accepts && (opens_with(&REJECTS) || disagrees()) {
        Stance::Rejects
    } else if opens_with(&ACCEPTS) || NOD.is_match(&turn.message.text) {
        Stance::Accepts
    } else {
        Stance::Neutral
    }
}
