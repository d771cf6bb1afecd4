"""From a posed instance, through a method in a worker, to a result that was checked."""
