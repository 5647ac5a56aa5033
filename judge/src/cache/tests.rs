use super::*;
use crate::base::units::MIB;

fn put(cache: &Cache, name: &str, content: &[u8]) -> PathBuf {
    let fill =
        |folder: &Path| fs::write(folder.join("file"), content).map_err(|error| cache.write_fault(&error));
    cache.folder(key_of(&name), fill).unwrap().join("file")
}

#[test]
fn a_folder_is_filled_once_and_again_after_any_damage() {
    let root = TempDir::new().unwrap();
    let cache = Cache::at(root.path(), GIB).unwrap();
    let file = put(&cache, "a", b"first");
    assert_eq!(fs::read(put(&cache, "a", b"other")).unwrap(), b"first");
    let damages: [fn(&Path) -> io::Result<()>; 4] = [
        |file| fs::write(file, "fir"),
        |file| fs::remove_file(file),
        |file| fs::write(file.with_file_name("extra"), ""),
        |file| fs::write(file.parent().unwrap().with_file_name("manifest"), "junk"),
    ];
    for damage in damages {
        damage(&file).unwrap();
        assert_eq!(cache.find(key_of(&"a")), None);
        assert_eq!(fs::read(put(&cache, "a", b"again")).unwrap(), b"again");
    }
}

#[test]
fn a_file_restored_with_the_same_content_still_counts() {
    let root = TempDir::new().unwrap();
    let cache = Cache::at(root.path(), GIB).unwrap();
    let file = put(&cache, "a", b"first");
    File::open(file).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    assert!(cache.find(key_of(&"a")).is_some());
}

#[test]
fn a_value_with_a_flipped_bit_is_missing() {
    let root = TempDir::new().unwrap();
    let cache = Cache::at(root.path(), GIB).unwrap();
    let key = key_of(&"value");
    cache.store(key, &42u8);
    assert_eq!(cache.load(key), Some(42u8));
    let mut bytes = fs::read(cache.value(key)).unwrap();
    bytes[0] ^= 1;
    fs::write(cache.value(key), bytes).unwrap();
    assert_eq!(cache.load::<u8>(key), None);
}

#[test]
fn trimming_takes_the_oldest_and_spares_what_a_running_judge_uses() {
    let root = TempDir::new().unwrap();
    let megabyte = vec![1; MIB as usize];
    let running = Cache::at(root.path(), GIB).unwrap();
    let in_use = put(&running, "in use", &megabyte);
    let ended = Cache::at(root.path(), GIB).unwrap();
    let (old, recent) = (put(&ended, "old", &megabyte), put(&ended, "recent", &megabyte));
    for name in ["in use", "old"] {
        let manifest = File::open(ended.entry(key_of(&name)).join("manifest")).unwrap();
        manifest.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    let abandoned = ended.draft().unwrap().entry.keep();
    drop(ended);

    let cache = Cache::at(root.path(), 3 * MIB + MIB / 2).unwrap();
    let new = put(&cache, "new", &megabyte);
    cache.trim();
    let kept = [in_use, old, recent, new, abandoned].map(|path| path.exists());
    assert_eq!(kept, [true, false, true, true, false]);
}

#[test]
fn the_cap_holds_over_many_calls_whatever_becomes_of_the_tally() {
    let root = TempDir::new().unwrap();
    let tally = root.path().join("leases/tally");
    let mut files = Vec::new();
    for call in 0..20 {
        let cache = Cache::at(root.path(), 3 * MIB + MIB / 2).unwrap();
        files.push(put(&cache, &call.to_string(), &vec![1; MIB as usize]));
        match call % 7 {
            4 => fs::write(&tally, "").unwrap(),
            5 => fs::write(&tally, "measured 1x\n").unwrap(),
            6 => fs::remove_file(&tally).unwrap(),
            _ => {}
        }
        cache.trim();
        assert_eq!(files.iter().filter(|file| file.exists()).count(), files.len().min(3));
    }
}

#[test]
fn cleaning_leaves_other_files_alone() {
    let root = TempDir::new().unwrap();
    let entry = put(&Cache::at(root.path(), GIB).unwrap(), "a", b"first");
    let notes = root.path().join("values/notes.txt");
    fs::write(&notes, "mine").unwrap();
    assert!(Cache::at(root.path(), GIB).unwrap().clean().unwrap() > 0);
    assert!(notes.exists() && !entry.exists());
}
