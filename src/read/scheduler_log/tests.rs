use crate::read::testing::reading;

#[test]
fn one_process_may_serve_several_requests() {
    let lines = [
        "Request: [USER#1] [HOST#5] [IP 192.0.2.1] client 8.2.4",
        "Sending reply to [HOST#5]: 1 results, delay req 7.00",
        "Unacceptable OS Darwin 23.4.0",
        "Sending reply to [HOST#0]: 0 results, delay req 86400.00",
        "UNKNOWN COPROC TYPE Apple M2",
        "Request: [USER#1] [HOST#6] [IP 192.0.2.1] client 8.2.4",
    ];
    let log = lines.map(|line| format!("2026-06-09 17:41:07.1373 [PID=7    ]    {line}\n"));
    let requests = reading(&log.concat()).logged_requests;
    let hosts: Vec<_> = requests.iter().map(|request| request.host_id).collect();
    assert_eq!(hosts, [Some(5), Some(0), Some(6)]);
}
