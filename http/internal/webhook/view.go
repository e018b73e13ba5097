package webhook

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain/games"
	"parlor/domain/webhook"
	"parlor/http/internal/web"
	"parlor/projections/delivery"
	"parlor/templates"
)

// waiting is the outcome of a message that has not been tried.
const waiting webhook.Outcome = "waiting"

// hookView shows only the host of a URL, whose path is often its password.
type hookView struct {
	ID          string         `json:"id"`
	Secret      string         `json:"secret"`
	Host        string         `json:"host"`
	Format      webhook.Format `json:"format"`
	Language    string         `json:"language,omitempty"`
	RemindHours int            `json:"remindHours,omitempty"`
	Off         bool           `json:"off"`
	Deliveries  []deliveryView `json:"deliveries"`
}

type deliveryView struct {
	ID      string          `json:"id"`
	Type    string          `json:"type"`
	At      time.Time       `json:"at"`
	Tries   int             `json:"tries"`
	Outcome webhook.Outcome `json:"outcome"`
	Status  int             `json:"status,omitempty"`
	RetryAt time.Time       `json:"retryAt,omitzero"`
}

func deliveryOf(hook string, d webhook.Delivery) deliveryView {
	return deliveryView{delivery.MessageID(hook, d.Key), d.Type, d.At, d.Tries, cmp.Or(d.Outcome, waiting), d.Status, d.RetryAt}
}

func viewOf(h webhook.Hook) hookView {
	v := hookView{
		ID: h.ID, Secret: h.Secret, Format: h.Format, Language: h.Language, RemindHours: h.RemindHours, Off: h.Off,
		Deliveries: []deliveryView{},
	}
	if u, err := url.Parse(h.URL); err == nil {
		v.Host = u.Host
	}
	slices.Reverse(h.Waiting)
	for _, d := range slices.Concat(h.Waiting, h.Done) {
		v.Deliveries = append(v.Deliveries, deliveryOf(h.ID, d))
	}
	return v
}

func (s *server) views(ctx context.Context, scope string) ([]hookView, error) {
	hooks, err := s.Webhooks.Hooks(ctx, scope)
	views := []hookView{}
	for _, h := range hooks {
		views = append(views, viewOf(h))
	}
	return views, err
}

type panel struct {
	API                         string
	Topic                       bool
	Most, MostHours, UsualHours int
	read                        func() ([]hookView, error)
}

// Hooks is read as the page is rendered, when its match is not locked.
func (p panel) Hooks() ([]hookView, error) { return p.read() }

func (s *server) panel(c echo.Context, scope, api string) templates.Part {
	return templates.Part{Name: "webhooks", Data: panel{
		API: api + "/webhooks", Topic: games.IsTopic(scope),
		Most: webhook.MaxPerScope, MostHours: webhook.MaxRemindHours, UsualHours: usualRemindHours,
		read: func() ([]hookView, error) { return s.views(web.Context(c), scope) },
	}}
}
