//! What a result depends on, besides the workload.

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::simd::Vectors;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Machine {
    pub cpu: String,
    pub physical_cores: Option<usize>,
    pub logical_cores: usize,
    /// The cores that affinity and the cgroup's quota leave to this process.
    pub usable_cores: usize,
    pub system: String,
    pub kernel: String,
    pub version: String,
    pub compiler: String,
    /// The target, optimisation level and compiler flags.
    pub build: String,
}

impl Machine {
    pub fn detect(vectors: Vectors) -> Self {
        let system =
            System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let usable_cores = std::thread::available_parallelism().map_or(1, usize::from);
        let brand =
            system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
        Self {
            cpu: brand.unwrap_or("unknown").into(),
            physical_cores: System::physical_core_count(),
            logical_cores: system.cpus().len().max(usable_cores),
            usable_cores,
            system: System::long_os_version().unwrap_or_else(|| std::env::consts::OS.into()),
            kernel: vectors.kernel.to_string(),
            version: env!("CARGO_PKG_VERSION").into(),
            compiler: env!("QUEENS_COMPILER").into(),
            build: env!("QUEENS_BUILD").into(),
        }
    }

    /// Labelled facts, for a table's header.
    pub fn facts(&self) -> [(&'static str, String); 7] {
        let physical = self.physical_cores.map_or("?".into(), |cores| cores.to_string());
        let limit = match self.usable_cores < self.logical_cores {
            true => format!("limited to {} by affinity or cgroup", self.usable_cores),
            false => "no affinity or cgroup limit".into(),
        };
        [
            ("CPU", self.cpu.clone()),
            ("Cores", format!("{physical} physical, {} logical, {limit}", self.logical_cores)),
            ("System", self.system.clone()),
            ("Kernel", self.kernel.clone()),
            ("Version", format!("queens {}", self.version)),
            ("Compiler", self.compiler.clone()),
            ("Build", self.build.clone()),
        ]
    }
}
