use super::*;
use crate::model::{Evidence, Finding, Fix};

/// `@@` is where the secret stands.
const PLACES: &str = r#"fatal: unable to access 'https://bot:@@@git.example.org/a.git/': 403
git clone https://@@@git.example.org/a.git
git clone https://@@:x-oauth-basic@git.example.org/a.git
CACHE=redis://:@@@cache.example.org:6379 cc -c a.c
dial shop:@@@tcp(db:3306)/shop
GET https://b.example.org/o?X-Amz-Expires=60&X-Amz-Signature=@@&x=1
GET https://b.example.org/o?sv=2024&amp;sig=@@
GET https://b.example.org/o?private_token=@@&page=2
POST https://hooks.slack.com/services/@@
+ export AWS_SECRET_ACCESS_KEY=@@
PGPASSWORD='@@' psql
NPM_TOKEN_RO=@@ npm ci
cc -DTOKEN=@@ -c a.c
cc -DAPI_KEY=\"@@\" -c a.c
cc -DAPI_KEY="\"@@\"" -c a.c
cmake -DUPLOAD_PASSWORD:STRING=@@ ..
mvn -Dsonar.login=@@ verify
upload --token @@ --out a
upload --api-key=@@
Command '['upload', '--password', '@@']' returned 1
running [b'twine', b'upload', b'-p', b'@@']
curl -u bot:@@ https://example.org
curl -fsSu 'bot:@@' https://example.org
curl -u @@: https://example.org
  --user bot:@@ \
docker login -p @@ registry.example.org
echo @@ | docker login --password-stdin
mysql -h db -p@@ shop
sshpass -p @@ ssh -p 2222 host
keytool -storepass @@ -list
signtool.exe sign /p @@ a.exe
curl -H 'Authorization: Bearer @@' https://example.org
git -c http.extraheader="AUTHORIZATION: basic @@" fetch
{'Authorization': 'token @@', 'Accept': '*/*'}
> Authorization: @@
curl -H "PRIVATE-TOKEN: @@" https://example.org
> X-Api-Key: @@
{"user": "bot", "password": "@@"}
{\"access_token\":\"@@\"}
  client_secret: @@
  token: @@
aws_secret_access_key = @@
//registry.example.org/:_authToken=@@
Server=db;User Id=sa;Password=@@;Encrypt=true
<password>@@</password>
machine example.org login bot password @@
    3 | const char *api_key = "@@";
os.environ["GH_TOKEN"] = "@@"
#define API_KEY "@@"
CACHE_PASSWORD=@@
DB_PASSWORD_TEST=@@
  cache_secret: @@
USE_API_KEY=@@
db.password.test=@@
<add key="ClearTextPassword" value="@@" />
<property value="@@" name="db.password"/>
[{"name": "PORT", "value": "x8y9z0w1"}, {"name": "API_TOKEN", "value": "@@"}]
{Name:DB_PASSWORD Value:@@ ValueFrom:nil}
aws deploy ParameterKey=DbPassword,ParameterValue=@@ ParameterKey=Size,ParameterValue=t3xlarge
aws ssm put-parameter --name /shop/db/password --value @@
<name>smtp.password</name><value>@@</value>
setenv("DEPLOY_TOKEN", "@@", 1);
| DB_PASSWORD | @@ |
url=jdbc:oracle:thin:shop/@@@db:1521:orders
sqlplus -s shop/@@@orders @init.sql
printf '%s' "@@" | helm registry login --password-stdin
echo -n @@ | base64 -d | gpg --passphrase-fd 0
echo '@@' | sudo -S make install
gh auth login --with-token <<< @@
gh secret set DEPLOY --body @@
<entry key="db.password">@@</entry>
<key>Password</key><string>@@</string>
{"name": "Cookie", "value": "@@"}
::set-output name=token::@@
CREATE USER bot IDENTIFIED BY '@@';
poetry config pypi-token.pypi @@
::add-mask::@@"#;

const HARMLESS: &str = r#"a.c:3:5: error: expected ';' before '}' token
a.c:3:5: error: 'password' undeclared (first use in this function)
   12 |   Token token = lexer.next_token();
   13 |   if (token == nullptr || password != other.password) return token::kEof;
   14 |   std::string password = read_password(argv[1]);
   15 |   auto token=tokens[i]; int secret=0;
   16 |   const char *token = "(";
   17 |   printf("password: %s\n", password);
   18 |   log("token: " + token + "password=" + text);
    login(user=user, password=password, token=self.token)
    password = user_input
    password: SecretStr
    token: Option<Token>,
    headers["Authorization"] = "Bearer " + token
SyntaxError: Unexpected token 'h1x2y3z4'
error: --token is required; usage: upload --password PASSWORD
upload --password-file /run/secrets/pw --token $TOKEN --secret=${SECRET} --password ***
llc -run-pass=aarch64-ldst-opt -Wlanguage-extension-token a1b2c3.c -DUSE_TOKEN=ON -DMAX_TOKEN=64
PASS: Shop :: token/a1b2.test
make: *** [Makefile:3: lex/token] Error 1
docker run -u 1000:1000 -p 8080:80 shop:v1x2y3@sha256:0123abcd
mkdir -p build2024x && git push -u origin main
ssh://git@example.org:22/a.git https://example.org:8443/@scope/a?page=2 http://[::1]:80/a
PWD=/srv/ci npm_config_user_agent_of_the_caller=1 pypi-publish-the-release-now
undefined reference to `shop::Token::Token(int)@plt'
if (line == "-----BEGIN PRIVATE KEY-----") return parse_the_private_key_body();
PASSWORD_FILE=keys/db1x2.txt SECRET_NAME=tls-7f9c8d TOKEN_URL=https://id.example.org/a1b2c3d4e5f6g7h8
CACHE_KEY=linux-4f9c0d1e2a3b5c6d7e8f
psql --no-password orders
secret_store.c:(.text+0x1a): undefined reference to `hf_nr_rrc_maxNrofSRS_Resources2'
error: 'npm_x509_CRLDistPoint_v3_table' undeclared; see sk-learn-x86-py311-build2x
ecdh_secret_test: exited with 134
  password: must not be empty
  DEPLOY_TOKEN: unbound variable
echo done || docker login registry.example.org
Error: secret "db-login-7f9c8d" not found
ValueError: invalid token: 0x1F8B08
link /MANIFESTDEPENDENCY:"publicKeyToken='1a2b3c4d5e6f7a8b'"
+ echo image-tag=4f9c0d1e2a3b5c6d7e8f
static final String STORE_PASSWORD_KEY = "shop.store.password";
docker build --secret id=registry,src=auth.json .
AGENT_TOKEN=[REDACTED]
name: paràmetro key=éaéaéaéaéaé
Mend the faults identified by lint.
e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"#;

fn clean(text: &str) -> String {
    Redactor::default().text(text)
}

#[test]
fn a_secret_goes_and_what_is_around_it_stays() {
    let mut wrong = Vec::new();
    for place in PLACES.lines() {
        for secret in ["MADEupvalue", "q7Rw2xKp9LmZ", "4f9c0d1e2a3b5c6d7e8f"] {
            let cleaned = clean(&place.replacen("@@", secret, 1));
            if cleaned != place.replacen("@@", MARK, 1) || clean(&cleaned) != cleaned {
                wrong.push(cleaned);
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_plain_word_goes_where_nothing_else_can_stand() {
    for place in ["DB_PASSWORD=@@ make", "up --password @@", "  password: @@", "https://a:@@@h/", "curl -u a:@@ h"] {
        assert_eq!(clean(&place.replacen("@@", "swordfish", 1)), place.replacen("@@", MARK, 1));
    }
    assert_eq!(clean("up --password 'two words' a"), "up --password '[redacted]' a");
    assert_eq!(clean("curl -H 'Cookie: a=1; b=2' h"), "curl -H 'Cookie: [redacted]' h");
    assert_eq!(clean("https://a:b/c+d@host/e"), "https://a:[redacted]@host/e");
}

/// Each is quoted line by line, as evidence is. `@@` is where the secret stands.
const PASSAGES: &[&str] = &[
    "env:\n- name: PORT\n  value: x8y9z0w1\n- name: DB_PASSWORD\n  value: @@\n- name: MODE\n  value: fast",
    "- value: \"@@\"\n  name: API_TOKEN\n- value: x8y9z0w1\n  name: PORT",
    "- name: DB_PASSWORD\n  valueFrom: vault\n- value: x8y9z0w1",
    "{\n  \"Name\": \"/shop/db/password\",\n  \"Type\": \"SecureString\",\n  \"Value\": \"@@\"\n}",
    "<property>\n  <name>store.password</name>\n  <value>@@</value>\n</property>",
    "Name  : SMTP_PASSWORD\nValue : @@\n\nName  : TEMP\nValue : x8y9z0w1",
    "  + name  = \"DB_PASSWORD\"\n  + value = \"@@\"",
    "db:\n  password: >-\n    @@\n  host: x8y9z0w1",
    "- name: SIGNING_KEY\n  value: |\n    @@\n    @@\n- name: PORT",
    "<password>\n  @@\n</password>",
    "upload \\\n  --password \\\n  @@ \\\n  --out a",
    "DB_PASSWORD=\nBUILD=x8y9z0w1\nAPI_TOKEN=@@",
    "HOME=/home/ci\nMAIL_PASSWORD=@@\nLANG=C",
    "env:\n  MAIL_PASSWORD: @@\n  LANG: C",
    "+ echo 'Logging in'\n+ echo @@\n+ docker login -u bot --password-stdin registry.example.org",
    "[push] + echo @@\n[push] + docker login --password-stdin",
    "docker login --password-stdin <<END\n@@\nEND",
    "+ echo Pushing\n+ docker login -u bot -p @@",
    "+ gh auth login --with-token\n+ printf %s @@\n+ make",
];

fn cleaned_passage(passage: &str) -> String {
    let evidence = passage.lines().map(|line| Evidence::new(1, line.to_owned())).collect();
    let (finding, _) = cleaned_finding(Finding { evidence, ..Finding::default() });
    finding.evidence.into_iter().map(|line| line.text).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_passage_loses_its_secret_and_nothing_else() {
    for passage in PASSAGES {
        for secret in ["swordfish", "q7Rw2xKp9LmZ", "4f9c0d1e2a3b5c6d7e8f"] {
            let (text, wanted) = (passage.replace("@@", secret), passage.replace("@@", MARK));
            assert_eq!(cleaned_passage(&text), wanted);
            assert_eq!(clean(&text), wanted);
        }
    }
}

#[test]
fn a_bare_password_goes_with_its_spaces_and_quotes() {
    for place in ["MAIL_PASSWORD=@@", "  password: @@", "mail.password=@@", "- name: PASSWORD\n  value: @@"] {
        assert_eq!(cleaned_passage(&place.replace("@@", "correct horse battery")), place.replace("@@", MARK));
    }
    assert_eq!(clean("[info] password = two words q7Rw2xKp9LmZ"), "[info] password = [redacted]");
    assert_eq!(clean("MAIL_PASSWORD=it's\"mine"), "MAIL_PASSWORD=[redacted]");
}

#[test]
fn a_generated_value_goes_on_little_evidence() {
    for place in [
        "  value: @@",
        "+ echo @@",
        "+ cargo login --registry own @@",
        "    client-key-data: @@",
        "TOKEN_FILE=@@",
        "CACHE_KEY=@@",
        "password:\n  @@",
        "+ echo @@\n+ base64 -d\n+ docker login --password-stdin",
    ] {
        assert_eq!(cleaned_passage(&place.replace("@@", "q7Rw2xKp9LmZ4vBn")), place.replace("@@", MARK));
    }
}

#[test]
fn no_name_in_our_environment_is_exempt() {
    for name in
        ["CACHE_PASSWORD", "CACHE_TOKEN", "DB_PASSWORD_TEST", "API_KEY_TEST", "NO_REPLY_PASSWORD", "PUBLIC_API_KEY"]
    {
        let mut redactor = Redactor::default();
        redactor.known.add_variable(name, "madeupvalue");
        assert_eq!(redactor.text("refused madeupvalue"), "refused [redacted]", "{name}");
    }
}

#[test]
fn of_many_values_that_start_alike_each_is_found() {
    let mut redactor = Redactor::default();
    for value in ["Made0Up", "Made0Up1a", "Made0Up1b2", "Made0Up3"] {
        redactor.known.add_variable("TOKEN", value);
    }
    let hidden = redactor.text("Made0Up1b2 Made0Up1c Made0Up1b… Made0Ux Made0Up3");
    assert_eq!(hidden, "[redacted] [redacted]1c [redacted]… Made0Ux [redacted]");
}

#[test]
fn a_token_is_known_by_its_shape() {
    for start in ["ghp_", "github_pat_", "glpat-", "xoxb-", "npm_", "pypi-", "AIza", "eyJh.eyJz.", "sk-proj-"] {
        assert_eq!(clean(&format!("refused {start}{}.", "Made0Up".repeat(5))), "refused [redacted].", "{start}");
    }
    assert_eq!(clean(&format!("id AKIA{}", "MADE".repeat(4))), "id [redacted]");
}

#[test]
fn code_and_talk_of_secrets_stay() {
    let changed: Vec<String> = HARMLESS.lines().filter(|line| clean(line) != *line).map(clean).collect();
    assert!(changed.is_empty(), "{}", changed.join("\n"));
}

#[test]
fn what_a_limit_has_left_of_a_secret_goes() {
    for cut in ["https://bot:Made0…", "bad ghp_Made0…", "--token Made0…", "{\"password\": \"Made0…"] {
        assert!(!clean(cut).contains("Made0"), "{cut}");
    }
    let mut redactor = Redactor::default();
    redactor.known.add_variable("DEPLOY_TOKEN", "madeupvalue");
    assert_eq!(redactor.text("madeupvalue, madeups, madeupv…"), "[redacted], madeups, [redacted]…");
}

fn cleaned_finding(finding: Finding) -> (Finding, Vec<String>) {
    let mut report = Redactor::default().report(Report { findings: vec![finding], ..Report::default() }).unwrap();
    (report.findings.remove(0), report.warnings)
}

#[test]
fn every_stretch_of_a_private_key_goes() {
    let full = |letter: &str| format!("Made0Up{letter}").repeat(8);
    let key = ["-----BEGIN RSA PRIVATE KEY-----", &full("A"), &full("B"), "Made0Up=", "-----END RSA PRIVATE KEY-----"];
    for stretch in [&key[..], &key[..2], &key[1..3], &key[2..4], &key[3..]] {
        let evidence = stretch.iter().map(|line| Evidence::new(1, format!("[deploy] {line}"))).collect();
        let (finding, _) = cleaned_finding(Finding { evidence, ..Finding::default() });
        assert!(!format!("{finding:?}").contains("Made0"), "{finding:?}");
    }
    assert_eq!(clean(&key.join("\\n")), format!("{}[redacted]{}", key[0], key[4]));
}

#[test]
fn advice_that_holds_a_secret_is_withheld() {
    let advised = |line: &str| Finding {
        reproduce: Some(format!("make {line}")),
        fix: Some(Fix { patch: format!("@@ -1 +1,2 @@\n {line}\n+LIBS=-lm\n"), verified: false }),
        ..Finding::default()
    };
    let (finding, warnings) = cleaned_finding(advised("API_TOKEN=Made0Up1"));
    assert_eq!((finding.reproduce, finding.fix), (None, None));
    assert_eq!(warnings, [COMMAND_WITHHELD, PATCH_WITHHELD]);
    let (finding, warnings) = cleaned_finding(Finding { message: "TOKEN=Made0Up1".into(), ..advised("CC=gcc") });
    assert!(finding.reproduce.is_some() && finding.fix.is_some() && warnings.is_empty());
}

proptest::proptest! {
    #[test]
    fn no_text_makes_it_panic(
        text in r#"(token|--password|Authorization|Bearer|Cookie|curl|echo|printf|login|name|value|PASSWORD|sqlplus|jdbc:oracle:|<<<|<<|name=|value: |PASSWORD=|\+ echo |::set-|::|éa|-n|-u|-p|mysql|https://|ghp_|Made0Up|-----BEGIN PRIVATE KEY-----|[ =:@?&'"\\%<>.b/|+,{\né…]){0,16}"#
    ) {
        clean(&text);
    }
}
