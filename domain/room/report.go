package room

import (
	"errors"

	"parlor/domain"
)

// The host's commands for the sponsor's report. Both work after a finish, which is when it is wanted.
type (
	// ShareReport makes the report's link, unless there is one.
	ShareReport struct{ domain.IsCommand }
	// RevokeReport ends the report's link. The next one is another.
	RevokeReport struct{ domain.IsCommand }
)

func (ShareReport) decide(q request) ([]domain.Event, error) {
	host, err := q.AsHost(q.By)
	if err != nil || q.keys.reportSecret != "" {
		return nil, err
	}
	if q.Closed() {
		return nil, errClosed
	}
	return emit(&ReportShared{By: host.Role, Secret: domain.NewCode(q.Rand, secretLength)})
}

func (RevokeReport) decide(q request) ([]domain.Event, error) {
	host, err := q.AsHost(q.By)
	if err != nil || q.keys.reportSecret == "" {
		return nil, err
	}
	return emit(&ReportRevoked{By: host.Role})
}

// ReportShared makes the link to the room's report.
type ReportShared struct {
	By     Role   `json:"by"`
	Secret string `json:"-"`
}

func (*ReportShared) EventType() string  { return "ReportShared" }
func (e *ReportShared) Disclosed() Event { return &ReportShared{By: e.By} }
func (e *ReportShared) apply(r *Room)    { r.keys.reportSecret = e.Secret }

func (e *ReportShared) Vault() (string, map[string]*string) {
	return ownSubject, map[string]*string{"reportSecret": &e.Secret}
}

func (*ReportShared) audit(r *Room) error {
	if r.keys.reportSecret != "" {
		return errors.New("the report has a link already")
	}
	return r.auditOpen()
}

// ReportRevoked ends the link to the room's report.
type ReportRevoked struct {
	By Role `json:"by"`
}

func (*ReportRevoked) EventType() string   { return "ReportRevoked" }
func (e *ReportRevoked) Disclosed() Event  { return e }
func (*ReportRevoked) apply(r *Room)       { r.keys.reportSecret = "" }
func (*ReportRevoked) audit(r *Room) error { return r.auditOpen() }

// ReportSecret is empty while the report has no link.
func (h Host) ReportSecret() string { return h.room.keys.reportSecret }

// CheckReport refuses a secret that does not open the report. It does not say whether it once did.
func (r *Room) CheckReport(secret string) error {
	if r.keys.reportSecret == "" || domain.KeyOf(secret) != domain.KeyOf(r.keys.reportSecret) {
		return domain.Refuse(domain.NotFound, "refusal.noSuchReport")
	}
	return nil
}

// Turnout counts people over all of a room's matches, each of them once.
type Turnout struct {
	// Invited counts the guests, and the other tickets that are not revoked.
	Invited int
	Came    int
	// Played counts those who were dealt into a real match that has finished.
	Played int
}

// Turnout takes a time that grows with the room.
func (r *Room) Turnout() Turnout {
	turnout := Turnout{Invited: r.door.listed}
	for _, l := range r.door.links {
		if l.isTicket() && !l.Guest && !l.revoked {
			turnout.Invited++
		}
	}
	for _, p := range r.people.list {
		if !p.Bot {
			turnout.Came++
		}
		if p.tally.Played > 0 {
			turnout.Played++
		}
	}
	return turnout
}
