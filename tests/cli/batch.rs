use crate::support::*;

fn job(number: usize) -> String {
    match number % 8 {
        0..=4 => format!(
            "[{number}/99] CC a.o\nFAILED: a.o \ncc\n/w{number}/src/a.c:{}:5: error: 'total' undeclared\n",
            number + 1
        ),
        5 | 6 => format!("FAILED: till \ncc\na.c:(.text+0x{number}): undefined reference to `weigh'\n"),
        _ => format!("curl: (7) Failed to connect to 10.0.0.{number} port 80 after {number} ms\n"),
    }
}

fn matrix() -> Folder {
    let folder = Folder::with(&[]);
    for number in 0..40 {
        folder.write(&format!("logs/{number:02}.log"), job(number));
    }
    folder
}

#[test]
fn forty_red_jobs_read_as_three_causes() {
    let folder = matrix();
    let text = folder.run(&["logs"], "").out;
    assert!(text.lines().count() <= 40, "{text}");
    assert_has(text, "40 failed with 3 causes");
    let json = folder.run(&["--format", "json", "logs"], "").json();
    let sizes: Vec<usize> =
        json["causes"].as_array().unwrap().iter().map(|cause| cause["inputs"].as_array().unwrap().len()).collect();
    assert_eq!(sizes, [25, 10, 5]);
    assert!(json["reports"].as_array().unwrap().iter().map(|report| report["input"].as_str()).is_sorted());
    assert_eq!(folder.run(&["--format", "github", "logs"], "").out.lines().count(), 3);
}

#[test]
fn reports_merge_to_what_the_logs_give() {
    let folder = matrix();
    for number in 0..40 {
        folder.write(
            &format!("reports/{number:02}.json"),
            folder.run(&["--format", "json", &format!("logs/{number:02}.log")], "").out,
        );
    }
    assert_eq!(
        folder.run(&["--format", "json", "reports"], "").json(),
        folder.run(&["--format", "json", "logs"], "").json()
    );
}

#[test]
fn a_stored_report_opens_whole() {
    let all = fixtures();
    let args: Vec<&str> = ["--format", "json"].into_iter().chain(all.iter().map(String::as_str)).collect();
    let written = run(&args, "");
    assert_eq!(items(&written.json()["reports"]).len(), all.len());
    assert_eq!(run(&["--format", "json"], &written.out).json(), written.json());
    assert_has(run(&[], "{\"schema\": 3, \"reports\": []}").err, "schema 3");
}

#[test]
fn a_bad_file_is_reported_and_skipped() {
    let ran = Folder::with(&[("a.log", ERROR_LOG), ("b.json", "{\"schema\": 1, \"reports\": [")])
        .run(&["--format", "json", "."], "");
    assert_eq!((ran.code, ran.json()["reports"].as_array().unwrap().len()), (1, 1));
    assert_has(ran.err, "b.json");
}

#[test]
fn githubs_zip_gives_each_job_once() {
    let archive = zip(&[("0_linux.txt", &job(0)), ("linux/2_Build.txt", &job(0)), ("1_mac.txt", &job(1))]);
    assert_eq!(
        run(&["--format", "json"], archive).json()["causes"][0]["inputs"],
        serde_json::json!(["<stdin>!0_linux.txt", "<stdin>!1_mac.txt"])
    );
}

#[test]
fn an_mbox_gives_each_mail() {
    let mail =
        |body: &str| format!("From bot Mon Mar  2 10:00:00 2026\nFrom: bot@example.org\nSubject: red\n\n{body}\n");
    let json = run(&["--format", "json"], mail(&job(0)) + &mail(&job(5))).json();
    assert_eq!(
        (&json["reports"][0]["findings"][0]["log_line"], &json["reports"][1]["findings"][0]["log_line"]),
        (&8.into(), &16.into())
    );
}

#[cfg(unix)]
#[test]
fn links_and_pipes_in_a_folder_are_passed_over() {
    let folder = Folder::with(&[("logs/a.log", ERROR_LOG), ("outside.log", ERROR_LOG)]);
    assert!(folder.shell("ln -s . logs/cycle; ln -s ../outside.log logs/out; mkfifo logs/pipe").0);
    let ran = folder.run(&["--format", "json", "logs"], "");
    assert_eq!((ran.json()["reports"].as_array().unwrap().len(), ran.err.lines().count()), (1, 3));
}

#[test]
fn a_lists_mbox_counts_each_build_once() {
    let mail = |day: u32, subject: &str, body: &str| {
        format!(
            "From a Mon Mar  2 10:00:00 2026\nFrom: a@example.org\nDate: {day} Mar 2026 10:00:00 +0100\n\
                Subject: {subject}\n\n{body}\n"
        )
    };
    let quoted = |text: &str| text.lines().map(|line| format!("> {line}\n")).collect::<String>();
    let first = fixture("fixtures/written/llvm-comment.txt");
    let second = first.replace("builds/120", "builds/121");
    let mbox = [
        mail(2, "red", &first),
        mail(3, "Re: red", &(quoted(&first) + "Looking.")),
        mail(4, "Re: [PATCH] Count the cart", &format!("I get this:\n\n{}", quoted(ERROR_LOG))),
        mail(5, "red", &second),
    ];
    let ran = run(&[], mbox.concat());
    assert_has(&ran.out, "2 logs: shop-shared #120 (2026-03-02), shop-shared #121 (2026-03-05)");
    assert!(!ran.out.contains("undeclared"), "{}", ran.out);
    assert_has(ran.err, "2 mails left out");
}
