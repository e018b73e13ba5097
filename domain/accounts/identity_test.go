package accounts

import (
	"reflect"
	"testing"

	"parlor/domain"
)

func TestAnIdentityBelongsToOneAccountAndGoesWithIt(t *testing.T) {
	d := newFixture(t)
	first := Identity{"issuer", "1"}
	second := Identity{"issuer", "2"}
	elsewhere := Identity{"another", "1"}
	ann := d.signUp("ann", "one")
	d.must(nobody, SignUp{Username: "bob", Identity: first})
	bob, _ := d.game.Credentials("bob")
	links, _ := d.game.WaysIn(bob.Account)
	d.refuses(nobody, SignUp{Username: "eve", Identity: first}, domain.Conflict)
	d.refuses(nobody, LinkIdentity{Checked: ann, Identity: first}, domain.Conflict)
	d.refuses(nobody, LinkIdentity{Checked: bob, Identity: second}, domain.Conflict)
	d.refuses(nobody, LinkIdentity{Checked: Credentials{Account: ann.Account}, Identity: second}, domain.Unauthorized)
	d.refuses(nobody, UnlinkIdentity{Checked: bob, Link: links[0].ID}, domain.Conflict)
	d.refuses(nobody, LogInByIdentity{Identity: elsewhere, Session: "two"}, domain.Unauthorized)
	d.must(nobody, LinkIdentity{Checked: bob, Identity: elsewhere})
	d.must(nobody, LogInByIdentity{Identity: elsewhere, Session: "two"})
	d.sessionsAre(map[domain.Key]bool{"two": true})
	for _, e := range []domain.Event{
		&IdentityLinked{Account: ann.Account, Link: "new", Identity: first}, &IdentityLinked{Account: bob.Account, Link: "new", Identity: second},
		&IdentityUnlinked{Account: ann.Account, Link: links[0].ID}, &AccountDeleted{Account: bob.Account},
	} {
		if d.game.Audit(e, d.env.Now) == nil {
			t.Errorf("the audit passes %#v", e)
		}
	}

	d.must(nobody, Delete{Checked: bob})
	for _, e := range d.log {
		if linked, ok := e.(*IdentityLinked); ok {
			linked.Identity = Identity{}
		}
	}
	d.must(nobody, LinkIdentity{Checked: ann, Identity: first})
	replay := Kind.New(StreamID)
	for _, e := range d.log {
		if err := replay.Audit(e, d.env.Now); err != nil {
			t.Fatal(err)
		}
		replay.Apply(e, d.env.Now)
	}
	if !reflect.DeepEqual(replay, domain.Aggregate(d.game)) {
		t.Error("the erased log does not fold to the live state")
	}
}
