package ground

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestDefinitionsAreWholeWithTheirComments(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"a.go", "package a\n\n// T is.\ntype T[K any] struct {\n\t// n is.\n\tn int\n}\n\n//line x.y:90\nfunc (t *T[K]) Run() {\n\tvar local int\n}\nconst (\n\tA = 1\n)\n", "T:3-7 T.n:5-6 T.Run:9-12 A:14-14"},
		{"broken.go", "package a\nfunc Good() {}\n}}}", "Good:2-2"},
		{"empty.go", "", ""},
		{"a.py", "LIMIT = 3\n\nclass Job:\n    @cached\n    def run(\n        self,\n    ):\n        x = 1\n\n        return x\n\ndef main():\n    pass\n", "LIMIT:1-1 Job:3-10 Job.run:4-10 main:12-13"},
		{"a.ts", "/** Doc. */\nexport class Pool {\n  async take(n: number): Promise<void> {\n    if (n) {\n    }\n  }\n}\nexport const make = () => {\n  const inner = 1\n}\ndescribe('x', () => {\n})\n", "Pool:1-7 Pool.take:3-6 make:8-10"},
		{"A.java", "public class A {\r\n  private int count;\r\n  @Override\r\n  public List<Job> schedule(Job job) {\r\n    return run(job);\r\n  }\r\n}\r\n", "A:1-7 A.count:2-2 A.schedule:3-6"},
		{"a.rs", "#[derive(Debug)]\npub struct Q {\n}\nimpl Drop for Q {\n    fn drop(&mut self) {\n    }\n}\n", "Q:1-3 Q:4-7 Q.drop:5-6"},
		{"a.rb", "class Job\n  def self.run\n    1\n  end\nend\n", "Job:1-5 Job.run:2-4"},
		{"a.c", "#define MAX 3\nint proto(void);\nstatic struct job *next_job(int n)\n{\n\treturn 0;\n}\n", "MAX:1-1 next_job:3-6"},
		{"a.sh", "# Starts.\nstart() {\n  true\n}\n", "start:1-4"},
		{"a.sql", "CREATE TABLE IF NOT EXISTS jobs (\n  id int\n);\n", "jobs:1-3"},
		{"a.md", "class Job\n", ""},
	} {
		var got []string
		for _, d := range Definitions(c.file, c.text) {
			got = append(got, fmt.Sprintf("%s:%d-%d", d, d.From, d.To))
		}
		if got := strings.Join(got, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.file, got, c.want)
		}
	}
}

func TestNamesMatchWholeIdentifiersOnly(t *testing.T) {
	got := NewNames("run", "größe").Lines("run(run)\nrerun run_all\nx.run größe")
	if diff := cmp.Diff(map[string][]int{"run": {1, 3}, "größe": {3}}, got); diff != "" {
		t.Error(diff)
	}
}
