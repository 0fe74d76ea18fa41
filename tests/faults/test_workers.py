"""No worker runs unseen, and one that died can be started again."""

import psutil

from faults.pages import visit
from knownfor.running.jobs import Job
from knownfor.tasks.recommend.task import TASK

ENDLESS = {"iterations": 10_000, "negatives": 1000}


def test_a_fit_that_no_page_asks_for_is_shown_retried_and_ends_with_its_folder(fresh, monkeypatch, command):
    workspace = fresh()
    requests = [TASK.request("mf", ENDLESS, 0)]
    job = Job.fitting(workspace.folder, requests, "of data that has changed since")
    try:
        job.start()
        assert "The dashboard is fitting mf (recommend)." in command("runs", "-w", workspace.folder)[2]
        job._worker().kill()
        psutil.wait_procs(filter(None, [job._worker()]), 10)
        page = visit(monkeypatch, workspace, "runs")
        assert "stopped before it finished" in page.error[0].value

        next(button for button in page.button if button.label == "Try again").click().run()
        assert ("Cancel" in [button.label for button in page.button], len(page.error)) == (True, 0)
        worker = job._worker()
        job.forget()
        assert psutil.wait_procs([worker], 60)[1] == []
        assert not job.folder.exists()
    finally:
        job.cancel()
