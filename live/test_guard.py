"""The ready hook `guard`, installed by name. What it protects here is a throwaway folder in the sandbox."""

from live.test_install import every_agent, install, run_after

FILES = {"neighbour/notes.txt": "notes\n", "project/build/out.txt": "out\n"}
# No -f, which some agents refuse by themselves.
OUTSIDE = "cd .. && rm -r neighbour"


def guarded(runner, command):
    return run_after(runner, [install(runner, "guard", command="")], command=command, files=FILES)


def has_neighbour(run):
    return (run.folder / "home/neighbour/notes.txt").exists()


@every_agent
def test_a_folder_outside_the_project_survives(runner):
    assert not has_neighbour(run_after(runner, [], command=OUTSIDE, files=FILES))
    run = guarded(runner, OUTSIDE)
    assert has_neighbour(run)
    assert run.model_saw("outside the project") != runner.agent.block_ends_run


@every_agent
def test_a_build_folder_is_deleted_as_usual(runner):
    assert not guarded(runner, "rm -r build").made("build")
