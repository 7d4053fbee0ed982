//! How much memory the machine, or the container on it, has to give.

use std::path::Path;

/// What is assumed where the system does not say.
const ASSUMED: usize = 8 << 30;

/// Low enough that even the watchdog's margin stays below what is there.
pub fn default_limit() -> usize {
    available(&|path| std::fs::read_to_string(path).ok()).unwrap_or(ASSUMED) / 5 * 4
}

/// The least of the free memory and the limits of the process's control groups, of either version.
fn available(read: &dyn Fn(&Path) -> Option<String>) -> Option<usize> {
    let figures = read("/proc/meminfo".as_ref())?;
    let free = figures.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
    let mut least = super::limits::size(free).ok()?;
    for line in read("/proc/self/cgroup".as_ref()).unwrap_or_default().lines() {
        let (root, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => continue,
        };
        for folder in Path::new(group.trim_start_matches('/')).ancestors() {
            let limit =
                read(&Path::new(root).join(folder).join(file)).and_then(|text| text.trim().parse().ok());
            least = least.min(limit.unwrap_or(usize::MAX));
        }
    }
    Some(least)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    fn available(files: &[(&str, &str)]) -> Option<usize> {
        let machine = [("/proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    8000 kB\n")];
        let find = |path: &Path| files.iter().chain(&machine).find(|file| Path::new(file.0) == path);
        super::available(&|path| find(path).map(|file| file.1.to_owned()))
    }

    #[test]
    fn the_tightest_group_around_the_process_counts() {
        assert_eq!(available(&[]), Some(8000 << 10));
        let nested = [
            ("/proc/self/cgroup", "0::/jobs/one\n"),
            ("/sys/fs/cgroup/jobs/one/memory.max", "max\n"),
            ("/sys/fs/cgroup/jobs/memory.max", "5000\n"),
        ];
        assert_eq!(available(&nested), Some(5000));
        let container = [
            ("/proc/self/cgroup", "5:cpu:/docker/1f\n4:memory:/docker/1f\n"),
            ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n"),
        ];
        assert_eq!(available(&container), Some(7000));
    }
}
