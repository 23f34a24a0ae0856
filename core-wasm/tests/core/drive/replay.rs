use super::ENCRYPTIONS;
use crate::support::{assert_honest, counts_and_times, finished, problem, run};
use offchip_core::protocol::EventKind;

#[test]
fn poisson_arrivals_at_one_package_wait_as_in_an_m_d_1_queue() {
    let service_ns = 25_000.0 + 105_600.0;
    for utilisation in [0.3, 0.7] {
        let script = format!(
            "requests poisson count=100000 writes=0% rate={}",
            utilisation / service_ns * 1e9
        );
        let metrics =
            run("preset=fessd drive.encryption=none drive.flash.packages=1", &script).metrics;
        let (wait, theory) = (
            metrics["io.mean_response_ns"] - service_ns,
            utilisation * service_ns / (2.0 * (1.0 - utilisation)),
        );
        assert!((wait / theory - 1.0).abs() < 0.04, "{wait} against {theory}");
    }
}

#[test]
fn the_load_scales_arrival_times() {
    let time = |load: &str| {
        run(&format!("preset=fessd trace.load={load}"), "requests poisson count=2000 rate=10")
            .metrics["time_ns"]
    };
    assert!((time("1") / 200e9 - 1.0).abs() < 0.1);
    assert!((time("1") / time("8") - 8.0).abs() < 0.001);
    let refusal = problem("preset=fessd trace.load=0.001", "requests poisson count=100000 rate=1");
    assert!(refusal.cause.contains("over the limit of 100"), "{}", refusal.cause);
}

#[test]
fn requests_keep_their_data_alone_and_behind_every_storage_protection() {
    let script = "requests stand-in cello count=25 footprint=16KiB\nrequests poisson count=25 size=1KiB\naudit\nexpect ok";
    let routes = [
        "drive.direct=true",
        "storage.protection=none",
        "storage.protection=dm-crypt",
        "storage.protection=dm-integrity",
        "storage.protection=d-shield",
        "storage.protection=d-shield-hyb",
        "storage.protection=d-shield-pro",
    ];
    for (route, scheme) in routes.into_iter().zip(ENCRYPTIONS.into_iter().cycle()) {
        let set = format!("drive.model=flash drive.encryption={scheme} trace.load=10 {route}");
        let metrics = assert_honest(&set, script).metrics;
        assert!(metrics["drive.flash.erases"] > 0.0, "{set}");
        assert_eq!(metrics["reads"], metrics["reads.ok"], "{set}");
    }
}

#[test]
fn both_fidelities_give_the_same_counts_and_times() {
    for route in ["drive.direct=true", "drive.direct=false"] {
        let [real, timing] = ["real", "timing"].map(|fidelity| {
            let set =
                format!("drive.model=flash drive.encryption=fessd fidelity={fidelity} {route}");
            run(&set, "requests poisson count=100 size=1536")
        });
        assert_eq!(real.metrics["io.count"], 100.0);
        assert_eq!(counts_and_times(&real), counts_and_times(&timing));
    }
}

#[test]
fn a_power_cut_in_the_middle_of_a_replay_loses_no_write() {
    for route in ["drive.direct=true", "drive.direct=false"] {
        for cut in [1, 4, 9, 17] {
            let script = format!(
                "after {cut} ms crash\nrequests poisson count=200 rate=4000 size=1KiB\nrecover\naudit\nexpect ok"
            );
            assert_honest(&format!("drive.model=flash drive.encryption=fessd {route}"), &script);
        }
    }
}

#[test]
fn a_request_longer_than_one_unit_is_served_whole() {
    let metrics = run("preset=fessd", "requests poisson count=3 size=5MiB writes=100%").metrics;
    assert_eq!((metrics["io.count"], metrics["drive.written_bytes"]), (3.0, f64::from(15 << 20)));
}

#[test]
fn the_slowest_request_leads_to_the_step_that_ends_it() {
    let (mut simulation, _) =
        finished("preset=fessd drive.flash.aged=true", "requests stand-in exchange count=2000");
    let groups = simulation.overview().requests.unwrap().groups;
    let slowest = groups
        .iter()
        .map(|group| &group.slowest)
        .max_by(|a, b| a.response_ns.total_cmp(&b.response_ns))
        .unwrap();
    assert_eq!(slowest.response_ns, simulation.report().metrics["io.max_response_ns"]);
    let event = simulation.frame(slowest.step, None).events.pop().unwrap();
    assert_eq!(event.kind, EventKind::Update);
    assert!((event.time_ns - slowest.arrival_ns - slowest.response_ns).abs() < 0.01);
}

#[test]
fn a_frame_is_the_same_whichever_way_it_is_reached() {
    let set = "drive.model=flash drive.encryption=fessd drive.direct=true";
    let (mut simulation, steps) =
        finished(set, "requests poisson count=20 size=1536\nsteal fault \"request\"");
    let forwards: Vec<_> = (0..=steps).map(|step| simulation.frame(step, None)).collect();
    for step in (0..=steps).rev() {
        assert_eq!(simulation.frame(step, None), forwards[step as usize]);
    }
}
