// Keeps one task running, with mesos-go and protobuf.
package main

import (
	"context"
	"fmt"
	"os"
	"time"

	mesos "github.com/mesos/mesos-go/api/v1/lib"
	"github.com/mesos/mesos-go/api/v1/lib/backoff"
	"github.com/mesos/mesos-go/api/v1/lib/extras/scheduler/callrules"
	"github.com/mesos/mesos-go/api/v1/lib/extras/scheduler/controller"
	"github.com/mesos/mesos-go/api/v1/lib/extras/scheduler/eventrules"
	"github.com/mesos/mesos-go/api/v1/lib/extras/store"
	"github.com/mesos/mesos-go/api/v1/lib/httpcli"
	"github.com/mesos/mesos-go/api/v1/lib/httpcli/httpsched"
	"github.com/mesos/mesos-go/api/v1/lib/resources"
	"github.com/mesos/mesos-go/api/v1/lib/scheduler"
	"github.com/mesos/mesos-go/api/v1/lib/scheduler/calls"
	"github.com/mesos/mesos-go/api/v1/lib/scheduler/events"
)

type oneTask struct {
	caller calls.Caller
	task   string
}

func (s *oneTask) subscribed(ctx context.Context, _ *scheduler.Event) error {
	if s.task == "" {
		return nil
	}
	return calls.CallNoData(ctx, s.caller, calls.Reconcile(calls.ReconcileTasks(map[string]string{s.task: ""})))
}

func (s *oneTask) offers(ctx context.Context, event *scheduler.Event) error {
	for _, offer := range event.GetOffers().GetOffers() {
		call := calls.Decline(offer.ID)
		if s.task == "" {
			s.task = fmt.Sprint("web", time.Now().UnixNano())
			command := "sleep 600"
			call = calls.Accept(calls.OfferOperations{calls.OpLaunch(mesos.TaskInfo{
				Name:      "web",
				TaskID:    mesos.TaskID{Value: s.task},
				AgentID:   offer.AgentID,
				Command:   &mesos.CommandInfo{Value: &command},
				Resources: mesos.Resources{resources.NewCPUs(0.1).Resource, resources.NewMemory(32).Resource},
			})}.WithOffers(offer.ID))
		}
		if err := calls.CallNoData(ctx, s.caller, call); err != nil {
			return err
		}
	}
	return nil
}

func (s *oneTask) update(_ context.Context, event *scheduler.Event) error {
	status := event.GetUpdate().GetStatus()
	fmt.Println(status.GetState())
	switch status.GetState() {
	case mesos.TASK_FINISHED, mesos.TASK_FAILED, mesos.TASK_KILLED, mesos.TASK_ERROR, mesos.TASK_LOST:
		if status.TaskID.Value == s.task {
			s.task = ""
		}
	}
	return nil
}

func main() {
	ctx, id, failover := context.Background(), store.NewInMemorySingleton(), time.Hour.Seconds()
	client := httpcli.New(httpcli.Endpoint("http://" + os.Args[1] + "/api/v1/scheduler"))
	caller := callrules.New(callrules.WithFrameworkID(store.GetIgnoreErrors(id))).Caller(httpsched.NewCaller(client, httpsched.AllowReconnection(true)))
	s := &oneTask{caller: caller}
	handler := eventrules.New(controller.LiftErrors(), controller.TrackSubscription(id, time.Hour), controller.AckStatusUpdates(caller)).Handle(events.Handlers{
		scheduler.Event_SUBSCRIBED: events.HandlerFunc(s.subscribed),
		scheduler.Event_OFFERS:     events.HandlerFunc(s.offers),
		scheduler.Event_UPDATE:     events.HandlerFunc(s.update),
	})
	fmt.Println(controller.Run(ctx, &mesos.FrameworkInfo{User: "root", Name: "mesos-go", FailoverTimeout: &failover}, caller,
		controller.WithEventHandler(handler),
		controller.WithFrameworkID(store.GetIgnoreErrors(id)),
		controller.WithRegistrationTokens(backoff.Notifier(100*time.Millisecond, time.Second, ctx.Done())),
		controller.WithSubscriptionTerminated(func(err error) { fmt.Println("disconnected:", err) }),
	))
}
