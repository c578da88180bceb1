//! What every store and every blob store must do.

use app::Error;
use app::ports::{Blobs, Expect, Item, Key, Store, WRITES_PER_COMMIT, Write};
use futures_util::future::join_all;

fn item(partition: &str, sort: &str) -> Item {
    Item::new(Key::new(partition, sort), &sort)
}

pub async fn store(store: &dyn Store) {
    conditions_hold(store).await;
    a_commit_is_all_or_nothing(store).await;
    odd_commits_fare_alike(store).await;
    one_of_many_racers_wins(store).await;
    listings_are_ordered_and_whole(store).await;
    due_items_come_earliest_first(store).await;
    large_values_come_back_whole(store).await;
    an_expired_item_is_there_or_gone_but_never_in_between(store).await;
}

async fn conditions_hold(store: &dyn Store) {
    let first = item("条件 '\"%", "a").due_at(i64::MAX - 1).expiring(4_102_444_800_000);
    let (key, second) = (first.key.clone(), Item::new(first.key.clone(), &"二"));
    assert_eq!(
        store.commit(vec![first.clone().put(Expect::Version(1))]).await,
        Err(Error::Conflict)
    );
    store.commit(vec![first.clone().put(Expect::Absent)]).await.unwrap();
    assert_eq!(store.get(&key).await.unwrap(), Some(first.clone()));

    assert_eq!(store.commit(vec![second.clone().put(Expect::Absent)]).await, Err(Error::Conflict));
    store.commit(vec![second.clone().put(Expect::Version(first.version))]).await.unwrap();
    assert_eq!(
        store.commit(vec![Write::Delete(key.clone(), Expect::Version(first.version))]).await,
        Err(Error::Conflict)
    );
    store.commit(vec![Write::Delete(key.clone(), Expect::Version(second.version))]).await.unwrap();
    store.commit(vec![Write::Delete(key.clone(), Expect::Anything)]).await.unwrap();
    assert_eq!(store.get(&key).await.unwrap(), None);
}

async fn a_commit_is_all_or_nothing(store: &dyn Store) {
    let writes =
        vec![item("whole", "a").put(Expect::Absent), item("whole", "b").put(Expect::Version(7))];
    assert_eq!(store.commit(writes).await, Err(Error::Conflict));
    let too_many =
        (0..=WRITES_PER_COMMIT).map(|n| item("whole", &n.to_string()).put(Expect::Anything));
    assert!(matches!(store.commit(too_many.collect()).await, Err(Error::Fatal(_))));
    assert_eq!(store.list("whole", "", 10).await.unwrap(), []);
}

async fn odd_commits_fare_alike(store: &dyn Store) {
    store.commit(Vec::new()).await.unwrap();
    let (first, last) = (item("odd", "a"), item("odd", "a"));
    let twice = vec![first.put(Expect::Absent), last.clone().put(Expect::Anything)];
    store.commit(twice.clone()).await.unwrap();
    assert_eq!(store.get(&last.key).await.unwrap(), Some(last));
    assert_eq!(store.commit(twice).await, Err(Error::Conflict));

    let huge = Item::new(Key::new("odd", "huge"), &"x".repeat(4 << 20));
    for refused in [huge, item("odd", ""), item("odd", &"长".repeat(400))] {
        let committed = store.commit(vec![refused.put(Expect::Anything)]).await;
        assert!(matches!(committed, Err(Error::Fatal(_))), "{committed:?}");
    }
}

async fn one_of_many_racers_wins(store: &dyn Store) {
    let race = (0..16).map(|n| {
        store.commit(vec![
            item("race", "flag").put(Expect::Absent),
            item("race", &format!("by{n}")).put(Expect::Anything),
        ])
    });
    assert_eq!(join_all(race).await.iter().filter(|outcome| outcome.is_ok()).count(), 1);
    assert_eq!(store.list("race", "by", 100).await.unwrap().len(), 1);
}

/// Over a megabyte, which is more than one page of DynamoDB.
async fn listings_are_ordered_and_whole(store: &dyn Store) {
    let filler = "x".repeat(10_000);
    let items: Vec<_> =
        (0..150).map(|n| Item::new(Key::new("list", format!("n#{n:03}")), &filler)).collect();
    for batch in items.rchunks(50) {
        store
            .commit(batch.iter().map(|item| item.clone().put(Expect::Absent)).collect())
            .await
            .unwrap();
    }
    store
        .commit(vec![item("list", "m").put(Expect::Absent), item("list", "o").put(Expect::Absent)])
        .await
        .unwrap();
    assert!(store.list("list", "n#", usize::MAX).await.unwrap() == items);
    assert!(store.list("list", "n#", 2).await.unwrap() == items[..2]);
    assert_eq!(store.list("list", "", usize::MAX).await.unwrap().len(), 152);
    assert!(store.range(&items[3].key, "n#140", usize::MAX).await.unwrap() == items[3..=140]);
    assert!(store.range(&Key::new("list", "n"), "z", 2).await.unwrap() == items[..2]);
    assert_eq!(store.range(&Key::new("list", "p"), "z", 2).await.unwrap(), []);
}

async fn due_items_come_earliest_first(store: &dyn Store) {
    let items = [
        item("due1", "a").due_at(30),
        item("due2", "b").due_at(9),
        item("due3", "c").due_at(31),
        item("due4", "d"),
    ];
    store
        .commit(items.iter().map(|item| item.clone().put(Expect::Absent)).collect())
        .await
        .unwrap();
    assert_eq!(store.due(30).await.unwrap(), [items[1].key.clone(), items[0].key.clone()]);
    store.commit(vec![item("due2", "b").put(Expect::Anything)]).await.unwrap();
    assert_eq!(store.due(30).await.unwrap(), [items[0].key.clone()]);
}

/// Over the 400 KB of one DynamoDB item.
async fn large_values_come_back_whole(store: &dyn Store) {
    let large = Item::new(Key::new("large", "a"), &"大x".repeat(200_000));
    store.commit(vec![large.clone().put(Expect::Absent)]).await.unwrap();
    assert!(store.get(&large.key).await.unwrap() == Some(large.clone()));
    assert!(store.list("large", "a", 1).await.unwrap() == [large.clone()]);
    let small = item("large", "a");
    store.commit(vec![small.clone().put(Expect::Version(large.version))]).await.unwrap();
    assert_eq!(store.get(&large.key).await.unwrap(), Some(small));
}

/// Whatever a read says of it, the expectation that follows from that holds.
async fn an_expired_item_is_there_or_gone_but_never_in_between(store: &dyn Store) {
    let expired = item("expired", "a").expiring(1000);
    store.commit(vec![expired.clone().put(Expect::Absent)]).await.unwrap();
    let replace = || async {
        let expect = store
            .get(&expired.key)
            .await?
            .map_or(Expect::Absent, |item| Expect::Version(item.version));
        store.commit(vec![item("expired", "a").put(expect)]).await
    };
    app::store::until_unraced(replace).await.unwrap();
    assert_eq!(store.get(&expired.key).await.unwrap().unwrap().expires, None);
}

pub async fn blobs(blobs: &dyn Blobs) {
    assert_eq!(blobs.get("tasks/t/none").await.unwrap(), None);
    blobs.put("tasks/t/files/a.bin", vec![0, 255]).await.unwrap();
    blobs.put("tasks/t/files/a.bin", vec![1]).await.unwrap();
    assert_eq!(blobs.get("tasks/t/files/a.bin").await.unwrap(), Some(vec![0, 255]));

    blobs.put("tasks/t2/b.json", vec![2]).await.unwrap();
    assert_eq!(blobs.list("tasks/t/").await.unwrap(), ["tasks/t/files/a.bin"]);
    for _ in 0..2 {
        blobs.remove("tasks/t/files/a.bin").await.unwrap();
    }
    assert_eq!(blobs.get("tasks/t/files/a.bin").await.unwrap(), None);
    assert!(blobs.list("tasks/t/").await.unwrap().is_empty());
    assert_eq!(blobs.get("tasks/t2/b.json").await.unwrap(), Some(vec![2]));
}
