<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Log;

use Closure;
use Flow\ETL\Adapter\Delta\Exception\ConflictException;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\Foundation\Progress;
use Flow\Filesystem\Exception\RuntimeException as StoreException;

/**
 * Makes one commit, by creating the file of the next version. Of the writers that race for it one wins, and the others
 * read what it did and plan again.
 *
 * @internal
 */
final class Transaction
{
    /** Each lost race is a commit of another writer. */
    private const RACES = 200;

    /** For one version. A store retries within each. */
    private const PUTS = 3;

    /** Unless it is false, the new files must stay. */
    public bool $mayHaveLanded = false;

    public function __construct(
        private readonly Log $log,
        private readonly Progress $progress = new Progress(),
    ) {}

    /** @param Closure(Snapshot): Change $plan gives the change for the table as it now is, with its files published */
    public function commit(Snapshot $snapshot, Closure $plan): void
    {
        for ($race = 1; $race <= self::RACES; $race++) {
            $change = $plan($snapshot);

            if ($change->isEmpty()) {
                return;
            }

            $version = $snapshot->version + 1;
            $text = $change->text($snapshot, max((int) (microtime(true) * 1000), $this->timeOf($snapshot) + 1));

            if ($this->put($version, $text)) {
                $this->checkpoint($snapshot, new Commit($this->log->folder->uri, $version, $text));

                return;
            }

            usleep(random_int(0, 2000 * min($race, 50)));
            $this->progress->tick();
            $this->log->update($snapshot);
        }

        throw ConflictException::because($this->log->folder->uri, 'other writers came first ' . self::RACES . ' times');
    }

    /** The commit has landed, so nothing may fail the write now. A later one makes up for a missing checkpoint. */
    private function checkpoint(Snapshot $snapshot, Commit $commit): void
    {
        try {
            $snapshot->apply($commit->version, $commit->actions);
            (new Checkpoint($this->log->folder, $this->log->resources))->writeIfDue($snapshot);
        } catch (Exception|StoreException) {
            return;
        }
    }

    /**
     * A put that fails may have landed, or may still land. So only what the file holds decides, and until there is one
     * the same bytes are put under the same name.
     *
     * @return bool false if the version is another writer's
     */
    private function put(int $version, string $text): bool
    {
        [$folder, $name, $failure] = [$this->log->folder, Commit::name($version), null];
        $this->mayHaveLanded = true;

        for ($attempt = 0; $attempt < self::PUTS; $attempt++) {
            try {
                if ($folder->create($name, $text)) {
                    return true;
                }
            } catch (StoreException $cause) {
                $failure = $cause;
            }

            try {
                $found = $folder->content($name);

                if ($found !== null) {
                    return $this->mayHaveLanded = $found === $text;
                }
            } catch (StoreException $cause) {
                $failure ??= $cause;
            }

            usleep(100_000);
        }

        throw new WriteException(
            "The commit of version {$version} to the Delta table \"{$folder->uri}\" could not be confirmed, and may have landed. "
            . "Look at history() before you write these rows again. {$failure?->getMessage()}",
            previous: $failure,
        );
    }

    /** Times must grow with versions, whatever the writers' clocks say. */
    private function timeOf(Snapshot $snapshot): int
    {
        $text = $snapshot->exists() && $snapshot->time === 0
            ? $this->log->folder->content(Commit::name($snapshot->version))
            : null;

        return $text === null
            ? $snapshot->time
            : (int) (new Commit($this->log->folder->uri, $snapshot->version, $text))->time();
    }
}
