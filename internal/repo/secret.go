package repo

import (
	"path"
	"regexp"
	"strings"
)

// Names are in lower case, since many file systems ignore case.
var (
	secretFolders = set(".git .hg .svn .jj .deliberate .ssh .gnupg .aws .azure .kube .terraform .secrets")
	secretNames   = set(`.envrc .flaskenv .dev.vars .netrc _netrc .npmrc .pypirc .pgpass .my.cnf .htpasswd
		.git-credentials .dockercfg .s3cfg .boto .vault-token .terraformrc kubeconfig credentials
		id_rsa id_dsa id_ecdsa id_ecdsa_sk id_ed25519 id_ed25519_sk`)
	secretExtensions = set(".env .pem .key .p8 .p12 .pfx .ppk .jks .keystore .kdbx .keytab .tfstate .tfvars .kubeconfig")
	// Code may well be about credentials; only data by such a name holds them.
	dataExtensions = set(".json .yaml .yml .toml .ini .cfg .conf .properties .csv .txt")
	secretData     = regexp.MustCompile(`(^|[._-])(credentials|secrets?|service[_-]?account[_-]?key)\.|^client_secret|^service[_-]?account.*\.json$`)
	sampleName     = regexp.MustCompile(`(^|[._-])(example|sample|template|dist|schema)($|\.)`)
)

func set(words string) map[string]bool {
	s := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

// isSecret judges a file by its path alone.
func isSecret(name string) bool {
	name = strings.ToLower(name)
	for part := range strings.SplitSeq(name, "/") {
		if secretFolders[part] {
			return true
		}
	}
	base := path.Base(name)
	for _, backup := range []string{"~", ".bak", ".backup", ".old", ".orig"} {
		base = strings.TrimSuffix(base, backup)
	}
	ext := path.Ext(base)
	secret := secretNames[base] || secretExtensions[ext] ||
		strings.HasPrefix(base, ".env.") || strings.HasPrefix(base, ".env-") || strings.HasPrefix(base, ".env_") ||
		strings.Contains(base, ".tfstate.") || strings.HasSuffix(base, ".tfvars.json") ||
		strings.HasSuffix("/"+name, "/.docker/config.json") ||
		dataExtensions[ext] && secretData.MatchString(base)
	return secret && !sampleName.MatchString(base)
}

var (
	keyStart = regexp.MustCompile(`-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`)
	// keyBody matches what follows keyStart when it is a key, and not code
	// that mentions the marker.
	keyBody = regexp.MustCompile(`^(?:` +
		`([A-Za-z0-9+/=\s\\]*)-----END` + // nothing but base64
		`|((?s:.{0,200}?)[A-Za-z0-9+/]{40}(?s:.*?))-----END` + // with headers, or in string literals
		`|((?s:.{0,200}?)(?:[A-Za-z0-9+/=]{40,}\W*n?)+[A-Za-z0-9+/=]*)` + // cut short
		`)`)
)

// maxKeySize is several times the size of the largest key in use.
const maxKeySize = 32 << 10

// blankKeys removes the bodies of PEM private keys and keeps their line ends.
func blankKeys(text string) string {
	if !strings.Contains(text, "PRIVATE KEY") {
		return text
	}
	var out strings.Builder
	for {
		start := keyStart.FindStringIndex(text)
		if start == nil {
			return out.String() + text
		}
		out.WriteString(text[:start[1]])
		text = text[start[1]:]
		window, _, _ := strings.Cut(text[:min(len(text), maxKeySize)], "-----BEGIN")
		if m := keyBody.FindStringSubmatch(window); m != nil {
			body := m[1] + m[2] + m[3]
			out.WriteString(strings.Repeat("\n", strings.Count(body, "\n")))
			text = text[len(body):]
		}
	}
}
