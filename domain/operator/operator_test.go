package operator_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/operator"
)

var (
	now   = time.Date(2027, 1, 8, 18, 0, 0, 0, time.UTC)
	admin = domain.Viewer{Admin: true}
)

type fixture struct {
	*operator.Game
	t    *testing.T
	rand *rand.Rand
}

func newFixture(t *testing.T) fixture {
	return fixture{operator.Kind.New(operator.StreamID).(*operator.Game), t, rand.New(rand.NewPCG(1, 2))}
}

func (o fixture) do(by domain.Viewer, cmd domain.Command, want domain.Code) []domain.Event {
	o.t.Helper()
	decision, err := o.Decide(cmd, domain.Env{Now: now, Rand: o.rand, By: by})
	if domain.CodeOf(err) != want {
		o.t.Fatalf("%+v: got %v, want %q", cmd, err, want)
	}
	for _, e := range decision.Events {
		if err := o.Audit(e, now); err != nil {
			o.t.Fatal(err)
		}
		o.Apply(e, now)
		if o.Audit(e, now) == nil {
			o.t.Errorf("the audit lets %s happen twice", e.EventType())
		}
	}
	return decision.Events
}

func TestALostAdminTokenIsReplaced(t *testing.T) {
	o := newFixture(t)
	o.do(admin, operator.SetAdminToken{}, domain.Invalid)
	o.do(admin, operator.SetAdminToken{Key: "old"}, "")
	o.do(admin, operator.SetAdminToken{Key: "new"}, "")
	if repeat := o.do(admin, operator.SetAdminToken{Key: "new"}, ""); len(repeat) > 0 || o.AdminKey() != "new" {
		t.Errorf("the key is %q, and a repeat gave %v", o.AdminKey(), repeat)
	}
}

func TestTheAdminTokenIsRetiredOnce(t *testing.T) {
	o := newFixture(t)
	o.do(admin, operator.SetAdminToken{Key: "old"}, "")
	o.do(domain.Holder("other"), operator.RetireAdminToken{}, domain.Forbidden)
	o.do(admin, operator.RetireAdminToken{}, "")
	if repeat := o.do(admin, operator.RetireAdminToken{}, ""); len(repeat) > 0 || o.AdminKey() != "" {
		t.Errorf("the key is %q, and a repeat gave %v", o.AdminKey(), repeat)
	}
}

func TestAnalystTokensLastUntilRevoked(t *testing.T) {
	o := newFixture(t)
	ada := domain.Holder("other", "ada")
	id := o.do(admin, operator.IssueAnalystToken{Label: "  Ada ", Key: domain.KeyOf("ada")}, "")[0].(*operator.AnalystTokenIssued).ID
	if !o.IsAnalyst(ada.Keys) || o.IsAnalyst(domain.Holder("other").Keys) {
		t.Error("the wrong token is valid")
	}
	if got := o.View(admin, now).(operator.View).Analysts; len(got) != 1 || got[0] != (operator.Analyst{ID: id, Label: "Ada", IssuedAt: now}) {
		t.Errorf("the admin sees %+v", got)
	}
	if got := o.View(ada, now).(operator.View).Analysts; len(got) > 0 {
		t.Errorf("an analyst sees %+v", got)
	}
	o.do(ada, operator.IssueAnalystToken{Label: "Friend", Key: "k"}, domain.Forbidden)
	o.do(ada, operator.SetAdminToken{Key: "k"}, domain.Forbidden)
	o.do(ada, operator.RevokeAnalystToken{ID: id}, domain.Forbidden)
	o.do(domain.Viewer{}, domain.Interrupted{}, "")
	o.do(admin, operator.RevokeAnalystToken{ID: "unknown"}, domain.NotFound)
	o.do(admin, operator.RevokeAnalystToken{ID: id}, "")
	if repeat := o.do(admin, operator.RevokeAnalystToken{ID: id}, ""); len(repeat) > 0 || o.IsAnalyst(ada.Keys) {
		t.Error("the token was not revoked exactly once")
	}
}

func TestLimits(t *testing.T) {
	o := newFixture(t)
	o.do(admin, operator.IssueAnalystToken{Label: " ", Key: "k"}, domain.Invalid)
	o.do(admin, operator.IssueAnalystToken{Label: strings.Repeat("é", operator.MaxLabelLength+1), Key: "k"}, domain.Invalid)
	for i := range operator.MaxAnalysts {
		o.do(admin, operator.IssueAnalystToken{Label: "Class", Key: domain.Key(fmt.Sprint(i))}, "")
	}
	o.do(admin, operator.IssueAnalystToken{Label: "One more", Key: "k"}, domain.Conflict)
	o.do(admin, operator.RevokeAnalystToken{ID: o.View(admin, now).(operator.View).Analysts[0].ID}, "")
	o.do(admin, operator.IssueAnalystToken{Label: "One more", Key: "k"}, "")
}

func TestStoredForm(t *testing.T) {
	for want, e := range map[string]domain.Event{
		`AdminTokenSet {"key":"k"}`:               &operator.AdminTokenSet{Key: "k"},
		`AnalystTokenIssued {"id":"i","key":"k"}`: &operator.AnalystTokenIssued{ID: "i", Key: "k", Label: "Ada"},
		`AnalystTokenRevoked {"id":"i"}`:          &operator.AnalystTokenRevoked{ID: "i"},
	} {
		if data, _ := json.Marshal(e); e.EventType()+" "+string(data) != want {
			t.Errorf("%s is stored as %s, want %s", e.EventType(), data, want)
		}
	}
}
