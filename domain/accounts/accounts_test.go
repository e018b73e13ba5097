package accounts

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"parlor/domain"
)

type fixture struct {
	t    *testing.T
	env  domain.Env
	game *Game
	log  []domain.Event
}

var (
	nobody = domain.Viewer{}
	admin  = domain.Viewer{Admin: true}
)

func newFixture(t *testing.T) *fixture {
	d := &fixture{t: t, game: Kind.New(StreamID).(*Game), env: domain.Env{
		Now: time.Date(2027, 1, 8, 9, 0, 0, 0, time.UTC), Rand: rand.New(rand.NewPCG(1, 1)),
	}}
	d.must(nobody, Open{})
	return d
}

func (d *fixture) do(by domain.Viewer, cmd domain.Command) error {
	d.t.Helper()
	env := d.env
	env.By = by
	decision, err := d.game.Decide(cmd, env)
	for _, e := range decision.Events {
		if err := d.game.Audit(e, env.Now); err != nil {
			d.t.Fatalf("audit of %s: %v", e.EventType(), err)
		}
		d.game.Apply(e, env.Now)
		d.log = append(d.log, e)
	}
	return err
}

func (d *fixture) must(by domain.Viewer, cmd domain.Command) {
	d.t.Helper()
	if err := d.do(by, cmd); err != nil {
		d.t.Fatalf("%#v: %v", cmd, err)
	}
}

func (d *fixture) refuses(by domain.Viewer, cmd domain.Command, code domain.Code) {
	d.t.Helper()
	if err := d.do(by, cmd); domain.CodeOf(err) != code {
		d.t.Errorf("%#v: got %v, want %s", cmd, err, code)
	}
}

func (d *fixture) signUp(name string, session domain.Key) Credentials {
	d.t.Helper()
	d.must(nobody, SignUp{Username: name, PasswordHash: "hash", Session: session})
	c, _ := d.game.Credentials(name)
	return c
}

func holding(key domain.Key) domain.Viewer { return domain.Viewer{Keys: []domain.Key{key}} }

func (d *fixture) you(key domain.Key) *Account {
	return d.game.View(holding(key), d.env.Now).(View).You
}

func (d *fixture) sessionsAre(want map[domain.Key]bool) {
	d.t.Helper()
	for key, live := range want {
		if got := d.you(key) != nil; got != live {
			d.t.Errorf("session %s is live: %v, want %v", key, got, live)
		}
	}
}

func TestUsernamesAreUniqueInAnyCaseAndForm(t *testing.T) {
	d := newFixture(t)
	want := d.signUp("Zoë Straße", "")
	for _, name := range []string{"zoë straße", "ZOE\u0308 STRASSE", " Zoë  Straße ", "Ｚｏë\u00a0Straße", "Zo\u200dë Straße"} {
		d.refuses(nobody, SignUp{Username: name}, domain.Conflict)
		if got, _ := d.game.Credentials(name); got != want {
			t.Errorf("%q does not find the account", name)
		}
	}
	for _, name := range []string{"", " ", "a\u202eb", strings.Repeat("x", 33)} {
		d.refuses(nobody, SignUp{Username: name}, domain.Invalid)
	}
}

func TestSessionsAreBoundedAndLapse(t *testing.T) {
	d := newFixture(t)
	ann := d.signUp("ann", "first")
	for i := range maxSessions {
		d.must(nobody, LogIn{Checked: ann, Session: domain.Key(fmt.Sprint(i))})
	}
	d.must(domain.Viewer{Keys: []domain.Key{"1", "1"}}, LogOut{})
	d.must(holding("1"), LogOut{})
	d.sessionsAre(map[domain.Key]bool{"first": false, "0": true, "1": false, "2": true, "": false})
	d.env.Now = d.env.Now.Add(sessionLife)
	d.sessionsAre(map[domain.Key]bool{"0": false})
}

func TestANewPasswordShutsOutTheOldOne(t *testing.T) {
	d := newFixture(t)
	ann := d.signUp("ann", "laptop")
	d.must(nobody, LogIn{Checked: ann, Session: "phone"})
	d.must(admin, IssueReset{Username: "ann", Key: "link"})
	d.must(holding("phone"), ChangePassword{Checked: ann, PasswordHash: "new"})
	d.sessionsAre(map[domain.Key]bool{"laptop": false, "phone": true})
	d.refuses(nobody, LogIn{Checked: ann, Session: "slow"}, domain.Unauthorized)
	d.refuses(nobody, ChangePassword{Checked: ann, PasswordHash: "slow"}, domain.Unauthorized)
	d.refuses(nobody, Delete{Checked: ann}, domain.Unauthorized)
	d.refuses(nobody, ResetPassword{Key: "link"}, domain.Gone)
}

func TestAResetLinkWorksOnceAndForADay(t *testing.T) {
	d := newFixture(t)
	d.signUp("ann", "lost")
	d.refuses(nobody, IssueReset{Username: "ann", Key: "mine"}, domain.Unauthorized)
	d.refuses(holding("lost"), IssueReset{Username: "ann", Key: "mine"}, domain.Forbidden)
	d.refuses(admin, IssueReset{Username: "bob", Key: "link"}, domain.NotFound)
	d.must(admin, IssueReset{Username: "ann", Key: "replaced"})
	d.must(admin, IssueReset{Username: "ANN", Key: "link"})
	d.refuses(nobody, ResetPassword{Key: "replaced"}, domain.Gone)
	d.must(nobody, ResetPassword{Key: "link", PasswordHash: "new", Session: "found"})
	d.refuses(nobody, ResetPassword{Key: "link"}, domain.Gone)
	d.sessionsAre(map[domain.Key]bool{"lost": false, "found": true})
	d.must(admin, IssueReset{Username: "ann", Key: "late"})
	d.env.Now = d.env.Now.Add(resetLife)
	d.refuses(nobody, ResetPassword{Key: "late"}, domain.Gone)
}

func TestProfileAnswers(t *testing.T) {
	d := newFixture(t)
	ann := domain.Viewer{Account: d.signUp("ann", "s").Account}
	made := d.env.Now
	d.must(ann, SaveProfile{Profile: Profile{Spicy: "no"}})
	d.env.Now = made.Add(time.Hour)
	typed := Profile{Email: " ann@example.com ", MiddleInitial: "É.", BirthDate: "1990-04-23", Colour: "Gray", Season: "FALL ", Pineapple: "Yes"}
	d.must(ann, SaveProfile{Profile: typed})
	d.env.Now = made.Add(2 * time.Hour)
	d.must(ann, SaveProfile{Profile: typed})
	want := Account{
		ID: ann.Account, Username: "ann", CreatedAt: made, ChangedAt: made.Add(time.Hour), ProfileCreatedAt: made, ProfileChangedAt: made.Add(time.Hour),
		Profile: Profile{Email: "ann@example.com", MiddleInitial: "É", BirthDate: "1990-04-23", Colour: "grey", Season: "autumn", Pineapple: "yes"},
	}
	for field, bad := range map[string][]Profile{
		"email":         {{Email: "ann"}, {Email: "Ann <ann@example.com>"}},
		"middleInitial": {{MiddleInitial: "AB"}, {MiddleInitial: "7"}},
		"birthDate":     {{BirthDate: "04/05/1990"}, {BirthDate: "1990-02-30"}, {BirthDate: "2030-01-01"}, {BirthDate: "0990-01-01"}},
		"lastName":      {{LastName: strings.Repeat("x", maxRealNameLength+1)}},
		"colour":        {{Colour: "plaid"}},
	} {
		for _, p := range bad {
			if err := d.do(ann, SaveProfile{Profile: p}); err == nil || !strings.HasPrefix(err.Error(), field) {
				t.Errorf("%+v: got %v, want a word on %s", p, err, field)
			}
		}
	}
	if got := *d.you("s"); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestStoredFormAndReplayAfterErasure(t *testing.T) {
	d := newFixture(t)
	ann := d.signUp("ann", "one")
	d.must(domain.Viewer{Account: ann.Account}, SaveProfile{Profile: Profile{FirstName: "Ann"}})
	d.must(holding("one"), ChangePassword{Checked: ann, PasswordHash: "hash"})
	d.must(holding("one"), LogOut{})
	d.must(admin, IssueReset{Username: "ann", Key: "link"})
	d.must(nobody, ResetPassword{Key: "link", PasswordHash: "hash", Session: "two"})
	d.must(nobody, Delete{Checked: ann})
	d.must(nobody, Delete{Checked: ann})
	d.sessionsAre(map[domain.Key]bool{"two": false})

	var stored strings.Builder
	for _, e := range d.log {
		data, _ := json.Marshal(e)
		fmt.Fprintf(&stored, "%s %s", e.EventType(), strings.ReplaceAll(string(data), ann.Account, "ID"))
		if v, ok := e.(domain.Vaulted); ok {
			subject, fields := v.Vault()
			fmt.Fprint(&stored, " ", strings.ReplaceAll(subject, ann.Account, "ID"), " ", slices.Sorted(maps.Keys(fields)))
			for _, text := range fields {
				*text = ""
			}
		}
		stored.WriteString("\n")
	}
	const want = `AccountsOpened {}
AccountCreated {"account":"ID"} ID [passwordHash username]
SessionOpened {"account":"ID","key":"one","expiresAt":"2028-02-12T09:00:00Z"}
ProfileSaved {"account":"ID","revision":1} ID/1 [birthDate colour email firstName lastName middleInitial pineapple season spicy timeZone]
PasswordChanged {"account":"ID","kept":"one"} ID [passwordHash]
SessionClosed {"account":"ID","key":"one"}
ResetIssued {"account":"ID","key":"link","expiresAt":"2027-01-09T09:00:00Z","by":"admin"}
PasswordChanged {"account":"ID","reset":true} ID [passwordHash]
SessionOpened {"account":"ID","key":"two","expiresAt":"2028-02-12T09:00:00Z"}
AccountDeleted {"account":"ID","revision":1}
`
	if stored.String() != want {
		t.Errorf("stored as\n%s", &stored)
	}

	d.signUp("ann", "heir")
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

func TestTwoEditsOfOneProfileBothStand(t *testing.T) {
	d := newFixture(t)
	ann := domain.Viewer{Account: d.signUp("ann", "one").Account}
	was := Profile{Email: "ann@example.com", Colour: "red"}
	d.must(ann, SaveProfile{Profile: was})
	d.must(ann, ChangeProfile{Patch: ProfilePatch{Email: new(""), Colour: new("red")}})
	d.must(ann, ChangeProfile{Patch: ProfilePatch{Colour: new("blue")}})
	if got := d.you("one").Profile; got != (Profile{Colour: "blue"}) {
		t.Errorf("the profile is %+v", got)
	}
}

func TestAuditRefusesWhatCannotHappen(t *testing.T) {
	d := newFixture(t)
	id := d.signUp("ann", "one").Account
	for _, e := range []domain.Event{
		&Opened{},
		&AccountCreated{Account: "other", Username: "ANN"},
		&SessionOpened{Account: "ghost", Key: "two"},
		&SessionOpened{Account: id, Key: "two", ExpiresAt: d.env.Now.Add(2 * sessionLife)},
		&SessionClosed{Account: id, Key: "two"},
		&PasswordChanged{Account: id, Reset: true},
		&ResetIssued{Account: "ghost"},
		&ProfileSaved{Account: "ghost"},
		&ProfileSaved{Account: id, Revision: 2},
		&AccountDeleted{Account: "ghost"},
		&AccountDeleted{Account: id, Revision: 1},
	} {
		if d.game.Audit(e, d.env.Now) == nil {
			t.Errorf("%#v passed", e)
		}
	}
}
