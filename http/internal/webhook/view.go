package webhook

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain/webhook"
	"parlor/http/config"
	"parlor/http/internal/web"
	"parlor/projections/delivery"
	"parlor/templates"
)

// waiting is the outcome of a message that has not been tried.
const waiting webhook.Outcome = "waiting"

// hookView shows only the host of a URL, whose path is often its password.
type hookView struct {
	_           struct{}       `schema:"Webhook"`
	ID          string         `json:"id"`
	Secret      string         `json:"secret" doc:"Signs the messages of the standard format"`
	Host        string         `json:"host" doc:"All that is shown of the URL"`
	Format      webhook.Format `json:"format" jsonschema:"enum=standard,enum=slack,enum=discord,enum=teams"`
	Language    string         `json:"language,omitempty"`
	RemindHours int            `json:"remindHours,omitempty"`
	Names       bool           `json:"names,omitempty"`
	Off         bool           `json:"off" doc:"The receiver wants no more"`
	Deliveries  []deliveryView `json:"deliveries" doc:"Newest first"`
}

type deliveryView struct {
	_       struct{}        `schema:"Delivery"`
	ID      string          `json:"id" doc:"The webhook-id header"`
	Type    string          `json:"type"`
	At      time.Time       `json:"at"`
	Tries   int             `json:"tries"`
	Outcome webhook.Outcome `json:"outcome" jsonschema:"enum=waiting,enum=delivered,enum=refused,enum=unreachable,enum=blocked,enum=gone,enum=stale"`
	Status  int             `json:"status,omitempty" doc:"The receiver's HTTP status"`
	RetryAt time.Time       `json:"retryAt,omitzero"`
}

// Sentence is the id of the message for the outcome. Teams answers 202 before it knows whether it can post.
func (d deliveryView) Sentence() string {
	if d.Status == http.StatusAccepted {
		return "webhook.outcome.accepted"
	}
	return "webhook.outcome." + string(d.Outcome)
}

func deliveryOf(hook string, d webhook.Delivery) deliveryView {
	return deliveryView{
		ID:      delivery.MessageID(hook, d.Key),
		Type:    d.Type,
		At:      d.At,
		Tries:   d.Tries,
		Outcome: cmp.Or(d.Outcome, waiting),
		Status:  d.Status,
		RetryAt: d.RetryAt,
	}
}

func viewOf(h webhook.Hook) hookView {
	v := hookView{
		ID:          h.ID,
		Secret:      h.Secret,
		Format:      h.Format,
		Language:    h.Language,
		RemindHours: h.RemindHours,
		Names:       h.Names,
		Off:         h.Off,
		Deliveries:  []deliveryView{},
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

func hookViews(ctx context.Context, courier *delivery.Courier, scope string) ([]hookView, error) {
	hooks, err := courier.Hooks(ctx, scope)
	if err != nil {
		return nil, err
	}
	views := []hookView{}
	for _, h := range hooks {
		views = append(views, viewOf(h))
	}
	return views, nil
}

type panel struct {
	API        string
	Topic      bool
	Most       int
	MostHours  int
	UsualHours int
	read       func() ([]hookView, error)
}

// Hooks is read as the page is rendered, when its match is not locked.
func (p panel) Hooks() ([]hookView, error) { return p.read() }

// Panel returns the panel that other areas put on their pages.
func Panel(cfg *config.Config) web.WebhookPanel {
	return func(c echo.Context, scope, api string) templates.Part {
		return templates.Part{
			Name: "webhooks",
			Data: panel{
				API:        api + "/webhooks",
				Topic:      cfg.Listed.IsTopic(scope),
				Most:       webhook.MaxPerScope,
				MostHours:  webhook.MaxRemindHours,
				UsualHours: usualRemindHours,
				read:       func() ([]hookView, error) { return hookViews(web.Context(c), cfg.Webhooks, scope) },
			},
		}
	}
}
