/// Notes what a trial run reaches, in the file `reached` of the test's temporary folder. Each line
/// has a word and the number of a function, and is written once.
mod forall_trial {
    use std::io::Write;
    use std::sync::Mutex;

    /// A running call of the function with this number.
    pub struct Call(usize);

    pub fn start(function: usize) -> Call {
        note("called", function);
        Call(function)
    }

    pub fn goal() {
        note("goal", 0);
    }

    impl Call {
        pub fn end<T>(self, result: T) -> T {
            std::mem::forget(self);
            result
        }
    }

    impl Drop for Call {
        fn drop(&mut self) {
            if std::thread::panicking() {
                note("panicked", self.0);
            }
        }
    }

    fn note(word: &'static str, function: usize) {
        static NOTED: Mutex<Vec<(usize, &str)>> = Mutex::new(Vec::new());
        let mut noted = NOTED.lock().unwrap();
        if let Err(position) = noted.binary_search(&(function, word)) {
            noted.insert(position, (function, word));
            let path = std::env::temp_dir().join("reached");
            let mut file = std::fs::OpenOptions::new().create(true).append(true).open(path).unwrap();
            file.write_all(format!("{} {}\n", word, function).as_bytes()).unwrap();
        }
    }
}
