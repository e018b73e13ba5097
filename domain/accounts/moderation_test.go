package accounts

import (
	"encoding/json"
	"strings"
	"testing"

	"parlor/domain"
)

func TestInvitationsAreCountedAndRevoked(t *testing.T) {
	d := newFixture(t)
	d.refuses(holding("x"), IssueInvite{Code: "ONE", Uses: 1}, domain.Forbidden)
	d.refuses(admin, IssueInvite{Code: "ONE", Uses: -1}, domain.Invalid)
	d.must(admin, IssueInvite{Code: "ONE", Uses: 1})
	d.must(admin, IssueInvite{Code: "MANY"})
	d.refuses(nobody, SignUp{Username: "ann", Invite: domain.KeyOf("NONE")}, domain.Forbidden)
	d.must(nobody, SignUp{Username: "ann", Invite: domain.KeyOf("ONE")})
	d.refuses(nobody, SignUp{Username: "bob", Invite: domain.KeyOf("ONE")}, domain.Gone)
	d.refuses(nobody, SignUp{Username: "ann", Invite: domain.KeyOf("MANY")}, domain.Conflict)
	open := d.game.Invites()
	if len(open) != 1 || open[0].Code != "MANY" || open[0].Used != 0 {
		t.Fatalf("open invitations: %+v", open)
	}
	d.must(admin, RevokeInvite{Invite: open[0].ID})
	d.must(admin, RevokeInvite{Invite: open[0].ID})
	d.refuses(nobody, SignUp{Username: "bob", Invite: domain.KeyOf("MANY")}, domain.Gone)
	if d.game.Audit(&AccountCreated{Account: "new", Invite: open[0].ID}, d.env.Now) == nil {
		t.Error("the audit passes a revoked invitation")
	}
}

func TestTheAdminRenamesAndRemoves(t *testing.T) {
	d := newFixture(t)
	ann := d.signUp("Rude", "one")
	d.signUp("Bob", "")
	d.refuses(holding("one"), Rename{Username: "Rude", To: "Ann"}, domain.Forbidden)
	d.refuses(admin, Rename{Username: "Rude", To: "BOB"}, domain.Conflict)
	d.refuses(admin, Rename{Username: "", To: "Bob"}, domain.NotFound)
	d.must(admin, Rename{Username: "rude", To: "ann"})
	d.must(admin, Rename{Username: "rude", To: "ann"})
	d.must(admin, Rename{Username: "ann", To: "Ann"})
	if _, stays := d.game.Credentials("Rude"); stays || d.you("one").Username != "Ann" {
		t.Errorf("after renaming: %+v", d.you("one"))
	}
	d.refuses(holding("one"), Remove{Account: ann.Account}, domain.Forbidden)
	d.must(admin, Remove{Account: ann.Account})
	d.sessionsAre(map[domain.Key]bool{"one": false})

	stored, _ := json.Marshal(d.log[len(d.log)-2:])
	if got := strings.ReplaceAll(string(stored), ann.Account, "ID"); got != `[{"account":"ID","by":"admin"},{"account":"ID","by":"admin"}]` {
		t.Errorf("stored as %s", got)
	}
}

func TestAUsernameCannotPassForAnother(t *testing.T) {
	d := newFixture(t)
	alex := d.signUp("Alex", "")
	for _, name := range []string{"Tom", "Torn", "Zoe", "Zoë"} {
		d.signUp(name, "")
	}
	for _, name := range []string{"\u0410lex", "Alex\u2800", "Z\u043eë"} {
		d.refuses(nobody, SignUp{Username: name}, domain.Conflict)
		d.refuses(admin, Rename{Username: "Tom", To: name}, domain.Conflict)
	}
	d.must(admin, Rename{Username: "Alex", To: "\u0410lex"})
	d.refuses(nobody, SignUp{Username: "Alex"}, domain.Conflict)
	d.must(admin, Remove{Account: alex.Account})
	d.signUp("Alex", "")
}
