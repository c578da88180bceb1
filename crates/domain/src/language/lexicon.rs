//! The closed word classes that stand between noun phrases.

/// Chinese pronouns, particles, adverbs, modals and light verbs.
pub const CHINESE_FUNCTION: &str = "
    我 你 您 他 她 它 咱 俺 我们 你们 他们 她们 咱们 你俩 大家 各位 人家 对方 自己 谁 啥 什么 怎么
    怎么样 咋 咋样 哪 哪个 哪些 哪里 哪儿 哪天 哪家 几 多少 多久 多大 多长 为啥 为什么 如何 何时
    啥时候 什么时候 时候 几号 几点 几个 几天 多少钱 这 那 这个 那个 这些 那些 这边 那边 这里 那里
    这儿 那儿 这样 那样 这么 那么 这次 那次 这家 那家 这块 那块 这期 这事 那会儿 那天 这版 那版
    这种 那种 这批 那批 那单 这单 那条 这条 这份 那份 那步 该 其他 别的 有的 一些 一下 一点 一遍
    一个 一份 一版 有点 的 了 着 过 吧 吗 呢 啊 呀 哈 哦 噢 嗯 呗 嘛 啦 哟 咯 喽 哇 唉 哎 诶 额 呃
    嘞 么 哈哈 的话 来着 而已 算了 啥的 之类 接受 外加 涉及 摆得下 坐得下 能坐 就行 即可 是 就 都
    也 还 又 再 才 先 只 很 太 挺 更 最 真 不 没 别 有 在 到 给 把 被 让 从 按 跟 和 与 或 及 但
    得 要 能 会 想 说 去 来 个 下 等 对 比 为 算 定 改 做 弄 搞 用 放 共 约 好 行 可 请 帮 刚 已
    将 呐 俩 每 各 占 花 剩 够 差 多 少 看 问 叫 走 变 往 报 就是 还是 但是 可是 不过 而且 所以
    因为 由于 如果 要是 虽然 然后 另外 还有 或者 以及 其实 反正 干脆 要不 不如 不然 否则 毕竟 已经
    刚才 刚刚 现在 目前 当前 暂时 暂定 一直 本来 原来 原先 原定 原本 之前 以前 以后 之后 后来 最后
    最终 最新 到时候 回头 马上 立刻 尽快 赶紧 继续 接着 顺便 直接 重新 正式 统一 全部 所有 分别
    各自 一起 一共 总共 大概 大约 差不多 左右 上下 估计 粗估 预计 初步 预估 应该 可能 也许 好像
    似乎 肯定 一定 必须 务必 需要 可以 能够 不能 不用 不要 不行 不是 没有 只有 只能 只要 只做 至少
    最少 最多 至多 顶多 顶天 最快 最晚 最迟 最早 起码 不到 不止 超过 以上 以下 以内 之内 以外 高于
    低于 不超过 不低于 不少于 达到 实际 确实 到底 究竟 根本 压根 完全 非常 特别 比较 稍微 基本
    主要 正好 刚好 居然 竟然 终于 总算 照样 依然 仍然 还得 还要 觉得 认为 感觉 以为 建议 希望 打算
    争取 坚持 同意 倾向 主张 意思 知道 听说 据说 记得 忘了 看看 想想 考虑 决定 确定 确认 敲定 定在
    定为 定了 定下来 改成 改为 改到 换成 变成 调到 调成 调整 调整为 提到 提高到 提升到 降到 涨到
    加到 减到 砍到 压到 缩到 增加到 减少到 推到 挪到 延到 推迟 延期 延后 顺延 提前 往后 放到 放在
    给到 做到 控制在 控制 维持 保持 不变 不动 照旧 为准 更正 纠正 更新下 更新一下 提醒 提醒下 注意
    同步下 同步一下 插一句 补充下 对了 话说 麻烦 辛苦 谢谢 好的 收到 没问题 抱歉 不好意思 不对
    错了 搞定 搞完 弄完 弄好 做完 做好 出来 下来 上来 过来 起来 回来 进去 上去 下去 出去 足够 够了
    剩下 还剩 方面 关于 至于 按照 根据 通过 加上 除了 包括 其中 是否 有没有 是不是 要不要 能不能
    行不行 够不够 用不了 来不及 当天 期间 手上 手里 东西 事情 事儿 情况 一般 一样 这回 上回 今年
    本次 批了 批下来 看来 看样子 算下来 谈到 谈下来 查了 问了 问过 看了 算了下 列了 数了 说是 说错
    看错 记错 写错 算错 不算 不含 千万 那就 先按 赶在 只剩 安排在 排在 排到 设在 设为 写的 开始 姐
    哥 亲 宝 应为 应是 实为 配到 招到 替 由 向 怕 拉到 冲到 升到 扩到 降为 减为 增至 降至 延至
    改在 改用 挪 撑死 顶死 满打满算 少说 保守 稳当 稳妥 保险起见 合适 靠谱 利索 妥当 正常 方便
    容易 着急 赶得上 来得及 没法 没办法 不够 不少 不多 不好 不错 不了 不会 不敢 不想 不太 不大
    太多 太少 太贵 好多 好几 很多 挺多 这么多 那么多 有些 整个 整整 另 此外 同时 并且 而 却 倒是
    至今 如今 眼下 现 当时 平时 通常 往往 经常 总是 老是 偶尔 大多 大部分 几乎 将近 接近 近 恐怕
    估摸 大致 大体 据 依 照 按说 说实话 老实说 讲真 总之 总体 结果是 没想到 果然 原则上 理论上
    实际上 事实上 基本上 尽量 尽早 及早 趁早 抓紧 赶快 随便 反而 甚至 尤其 特意 专门 干嘛 干啥
    怎样 哪位 别人 别家 人家的 有人 没人 某 本 咱家 我家 他家 我方 我司 这里边 里面 外面 上面 下面
    那里边 早就 早已 才刚 正在 就要 快要 将要 即将 尚未 还没 从来 未必 不必 何必 不妨 最好 只好
    不得不 愿意 肯 敢 值得 懒得 发现 看到 看见 听到 想到 想起 记着 明白 清楚 了解 相信 怀疑 担心
    保证 答应 承诺 表示 提出 提议 提到过 告诉 回了 回复说 算上 算过 量了 测了 查到 查过 核过 对过
    点了 盘了 拿到 得到 给出 报了 出了 花了 用了 收了 多了 少了 高了 低了 变了 没了 完了 好了 行了
    妥了 成了 剩了 加起来 合起来 加一起 下去了 开到 卖到 要到 排在了 约在 约了 订在 订了 拖到 等到
    直到 截至 哎呀 哎哟 卧槽 我去 天哪 好家伙 好吧 行吧 好嘞 得嘞 嗯嗯 哦哦 哦对 对对 是的 没错
    当然 拜托 感谢 多谢 打扰 晚上好 早上好 大家好 各位好";

/// Chinese content words that hold a character of the list above and must not be cut there.
pub const CHINESE_CONTENT: &str = "
    目的 目的地 行车 过程 过期 过户 过滤 过敏 过夜 过渡 过道 着陆 着装 酒吧 网吧 吧台 额度 金额
    总额 名额 余额 限额 份额 面额 差额 定额 配额 营业额 销售额 成交额 交易额 保额 额外 就业 就餐
    就诊 就医 成就 成都 首都 都市 还款 归还 还原 再生 再版 人才 先锋 优先 优先级 先生 太阳 太阳能
    太原 更新 更换 更衣 变更 保真 补给 替换 替代 替补 理由 自由 路由 由来 方向 意向 向导 现场 现金 现货
    现状 现房 现浇 现磨 变现 提现 实现 表现 体现 兑现 复现 呈现 出现 附近 近视 近期 数据 收据 票据
    单据 依据 证据 据点 依赖 照片 照明 执照 护照 牌照 拍照 成本 版本 脚本 样本 剧本 课本 文本 绘本
    账本 副本 资本 日本 基本盘 本金 本科 本地 本部 冷却 肯德基 保证金 承诺书 发现率 走失 走丢
    上个月 下个月 每个 真空 真丝 真人 仿真 写真 不良 不良率 不锈钢 不合格 不动产 不足 级别 类别
    识别 性别 区别 别墅 有效 有效期 有机 有限 有氧 持有 自有 私有 现有 在线 在职 在售 在途 在校
    在建 在岗 在库 潜在 到货 到店 到账 到期 到场 到岗 到访 到达 到港 到手 到位 到课 签到 报到 迟到
    供给 把控 把关 被子 被套 棉被 转让 让利 从业 按摩 按钮 按键 按揭 跟进 跟踪 跟单 跟拍 跟车 饱和
    参与 及格 及时 普及 得分 获得 心得 要求 要点 要素 纪要 摘要 概要 重要 功能 性能 产能 智能 技能
    能源 能耗 能力 节能 储能 赋能 会员 会议 会场 会务 会刊 会展 会计 会话 会诊 会所 会费 会后 会前
    年会 展会 晚会 峰会 大会 例会 周会 晨会 早会 开会 参会 协会 工会 社会 机会 宴会 酒会 聚会 班会
    发布会 经营会 董事会 家长会 运动会 委员会 评审会 说明会 启动会 订货会 招聘会 宣讲会 分享会
    音乐会 演唱会 研讨会 交流会 答谢会 总结会 复盘会 基金会 业委会 博览会 洽谈会 品鉴会 签售会
    理想 说明 说明书 解说 小说 去重 去年 去化 来料 来源 来宾 来电 来访 来回 未来 个人 个体 个税
    个案 下单 下载 下线 下架 下游 下午 下班 下沉 下发 下滑 下降 下限 下水 下料 下期 线下 地下 旗下
    等级 等待 等位 等候 一等奖 二等奖 三等奖 对接 对账 对帐 对手 对象 对比 对照 对外 对公 对齐
    对话 对讲机 核对 校对 派对 比例 比赛 比价 比率 比重 占比 环比 同比 配比 评比 性价比 行为 华为
    预算 结算 核算 算法 计算 决算 测算 清算 算力 估算 定金 定价 定位 定制 定稿 定级 定档 定期 定向
    定时 定点 定损 定妆 定义 定员 预定 绑定 规定 协定 认定 鉴定 稳定 固定 指定 锁定 限定 评定 设定
    制定 改造 改版 改进 改装 改建 改善 改稿 改模 改签 改期 整改 修改 批改 做工 做法 用户 用例 用量
    用料 用品 用电 用水 用车 用餐 用工 用时 用药 用地 用房 用途 费用 使用 试用 应用 备用 信用 通用
    专用 复用 采用 录用 启用 停用 租用 商用 家用 可用 利用 占用 投放 发放 开放 播放 排放 存放 放款
    放假 放行 放映 放量 回放 摆放 共享 公共 共建 预约 签约 合约 续约 违约 履约 邀约 约稿 解约 好评
    好友 偏好 行程 行政 行业 行李 行情 行动 银行 执行 发行 运行 旅行 出行 试行 排行 举行 分行 支行
    飞行 骑行 同行 可行性 许可 认可 可乐 可视化 申请 邀请 请假 请柬 请求 请帖 请款 帮扶 帮厨 刚需
    每日 每月 每周 每人 每天 每年 每晚 花费 花艺 花束 花园 花篮 花材 花絮 鲜花 棉花 桌花 花生 剩余
    差旅 差价 差评 差异 差错 出差 误差 偏差 公差 色差 温差 多媒体 多语言 拼多多 少儿 青少年 减少
    看板 看房 看台 观看 查看 问题 问卷 问答 问诊 访问 顾问 慰问 叫号 呼叫 走廊 走访 走秀 走查 走线
    变压器 变量 往返 往期 往年 报名 报价 报告 报表 报销 报关 报警 报废 报修 报税 报备 报批 报建
    报审 报酬 报道 报损 报检 海报 申报 汇报 填报 周报 日报 月报 年报 财报 简报 预报 上报 通报 播报
    回报 提报 确认函 确认单 控制器 控制柜 调整期 注意事项 其他费用 基本工资 实际成本 茶几 哈尔滨
    么么 该死 想法 和面 会签 得率 小姐 大哥 宝宝 宝贝 淘宝 支付宝 珠宝 亲子 亲友 迎亲 接亲 相亲
    看护 会籍 到课率 有声 将军 在读 在园 能效 就读 再保 更名 直接成本 一对一 用人 定班 会师 下册
    走量 最低价";

/// English function words, and the verbs that tie a thing to its value.
pub const ENGLISH_FUNCTION: &str = "
    a an the this that these those there here it its i im ive id ill me my mine we weve wed well
    were our ours us you youre youll your yours he hes she shes they theyre theyll theyve them
    their his her him who whos whom whose what whats which when whens where wheres why how hows
    thats theres heres lets let everyone everybody anyone anybody someone somebody nobody all both
    each every any some no not none nothing something anything everything one ones other others
    another else same such more most less least much many few is are was be been being am isnt
    arent wasnt werent has have had having hasnt havent do does did doing done dont doesnt didnt
    will would wont wouldnt can cant cannot could couldnt should shouldnt shall may might must
    need needs needed want wants wanted gonna wanna gotta get gets got getting go goes going gone
    went come comes came coming make makes made making take takes took taking give gives gave put
    puts keep keeps kept stay stays stayed say says said saying tell tells told think thinks
    thought know knew see saw seen look looks looked looking seem seems sound sounds feel feels
    mean means meant guess reckon hope expect expecting try trying use using used like prefer
    suggest propose works agree agreed confirm confirms confirmed check checked heard of in on at
    to for from by with without about around over under up down out off into onto per than as via
    within between before after until till since through across against near above below beyond
    plus minus incl including vs back away ahead along and or but so if then because cause cos
    though tho although while unless whether also too either neither nor yet instead just only
    even still already now currently right actually really basically honestly probably maybe
    perhaps definitely roughly approx approximately exactly nearly almost very quite pretty rather
    again ever never always usually soon later earlier latest earliest originally initially
    finally apparently obviously anyway anyways please pls plz thanks thx sorry ok okay yes yeah
    yep yup nope nah uh er erm mm mmm mm-hmm uh-huh kay dunno
    sure fine great good cool nice perfect oh ah ugh hmm um lol haha hey hi btw
    fyi ps imo tbh fwiw re ish tops max min move moves moved moving push pushes pushed pushing
    slip slips slipped slipping bump bumped drop drops dropped cut raise raised change changes
    changed set lock locked land lands landed sit sits sitting stand stands run runs running ran
    hit reach reached bring brings brought leave leaves left aim aiming stick sticking turns
    turned ended pencil pencilled penciled update updated correction reminder heads ouch yikes wow
    welp argh wait oops typo misread scratch thing things stuff bit itll together alone way enough
    unchanged far folks guys approved quoted quotes offered asking asked found shows showed spent
    paid pay costs booked scheduled planned becomes become remains remain covers includes allows
    happens happening locking locks fixed sorted settled finalised ffs oof meh omg wtf yay ha hah
    heh huh shh phew damn god gosh blimey righto alright aight cheers ty np nvm idk iirc afaik
    asap mate plenty comfortable happy glad keen able unable likely unlikely possible impossible
    ready fair bad worse worst better best wrong true tight steep cheap cheaper expensive pricey
    higher lower bigger smaller longer shorter sooner faster slower closer nearer easier harder
    realistic reasonable doable safe safer awkward huge tiny light punchy clear available worth
    overall somewhere anywhere everywhere once twice often sometimes meanwhile otherwise however
    therefore besides except despite during towards toward upon inside outside realise realised
    realize realized remember remembered forgot forgotten believe assume suppose wonder wondering
    noticed mentioned spoke spoken talked rang called emailed texted replied sent given taken
    bought fell rise rose grew grown became begun began held lost met won wrote written ending worked
    adds add added saves save saved bumps raises cuts suggests prefers reckons
    expects insists charges counted measured recounted totals totalling amounts equals
    leaving staying keeping bringing giving putting talking hoping thinking finalized revised
    corrected afford stretch manage whole entire tomorrow today tonight yesterday";

/// Function words that are nouns after an article.
pub const ENGLISH_VERB_NOUNS: &str =
    "move change update run stand set lock drop raise rise check cut pay costs quotes land";
