package app

import (
	"parlor/projections/delivery"
	"parlor/templates/locale"
)

func (a *App) newCourier() *delivery.Courier {
	return delivery.New(delivery.Config{
		Engine: a.Engine, Catalog: Catalog, Log: a.Log, Allow: a.Options.WebhookAllow,
		Words: func(tag string) delivery.Words { return locale.Named(tag) },
	})
}
