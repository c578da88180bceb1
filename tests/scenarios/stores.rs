use local::{DataFolder, MemoryBlobs};
use support::conformance;

#[tokio::test]
async fn the_local_adapters_conform() {
    let path = tempfile::tempdir().unwrap();
    let folder = DataFolder::open(path.path()).unwrap();
    conformance::store(&folder.store).await;
    conformance::blobs(&folder.blobs()).await;
    conformance::blobs(&MemoryBlobs::default()).await;
}

#[test]
fn a_data_folder_keeps_its_key_and_takes_one_process() {
    let path = tempfile::tempdir().unwrap();
    let first = DataFolder::open(path.path()).unwrap();
    let key = first.key().unwrap().to_hex();
    assert!(DataFolder::open(path.path()).err().unwrap().to_string().contains("another LarkPilot"));
    drop(first);
    assert_eq!(DataFolder::open(path.path()).unwrap().key().unwrap().to_hex(), key);
}
