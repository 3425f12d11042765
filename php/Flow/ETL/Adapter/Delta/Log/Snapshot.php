<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Log;

use Flow\ETL\Adapter\Delta\Exception\TableException;
use Flow\ETL\Adapter\Delta\Protocol\DataFile;
use Flow\ETL\Adapter\Delta\Protocol\Features;
use Flow\ETL\Adapter\Delta\Protocol\Metadata;
use Flow\ETL\Adapter\Delta\Protocol\Record;
use Flow\ETL\Adapter\Delta\Protocol\Tombstone;
use Flow\Types\Exception\Exception as TypeException;
use Generator;

/**
 * The state of a table at one version, which is what its actions so far add up to.
 *
 * @internal
 */
final class Snapshot
{
    /** @var array<string, Tombstone> */
    public array $tombstones = [];

    /** That of the latest commit, in milliseconds; 0 if it is not known. */
    public int $time = 0;

    /** -1 where there is no table yet. */
    public int $version = -1;

    private ?Features $features = null;

    /** @var array<string, DataFile> by their keys, in the order in which they were added */
    private array $files = [];

    /** @var array<string, array<string, mixed>> the actions of other programs that a checkpoint must carry on */
    private array $kept = [];

    private ?Record $metadata = null;

    private ?Metadata $table = null;

    public function __construct(
        private readonly string $uri,
    ) {}

    /** @return Generator<int, array<string, mixed>> the fewest that give this state */
    public function actions(int $now): Generator
    {
        $expired = $now - $this->table()->retention();

        yield ['protocol' => $this->features()->action()];
        yield ['metaData' => $this->table()->action()];

        foreach ($this->kept as $action) {
            yield $action;
        }

        foreach ($this->files as $file) {
            yield $file->added(false);
        }

        foreach ($this->tombstones as $tombstone) {
            if ($tombstone->time > $expired) {
                yield $tombstone->action();
            }
        }
    }

    /**
     * Actions and fields that are not known here are ignored, as the protocol asks.
     *
     * @param iterable<Record> $actions
     */
    public function apply(int $version, iterable $actions): void
    {
        foreach ($actions as $action) {
            foreach (['add', 'remove', 'metaData', 'protocol', 'txn', 'domainMetadata'] as $kind) {
                $details = $action->record($kind);

                if ($details !== null) {
                    $this->applyOne($kind, $details);
                }
            }
        }

        $this->version = $version;
    }

    public function exists(): bool
    {
        return $this->version >= 0;
    }

    public function features(): Features
    {
        return $this->exists()
            ? $this->features ?? throw TableException::damaged($this->uri, 'its log has no protocol')
            : new Features();
    }

    /** @return array<string, DataFile> by their keys */
    public function files(): array
    {
        return $this->files;
    }

    /** The same object until the metadata or the protocol changes. It throws unless the table can be read. */
    public function table(): Metadata
    {
        if ($this->table !== null) {
            return $this->table;
        }

        $action = $this->metadata ?? throw $this->exists()
            ? TableException::damaged($this->uri, 'its log has no metadata')
            : TableException::missing($this->uri);

        try {
            $table = new Metadata($action, $this->features()->hasColumnMapping());
            $this->features()->requireReader($table);
        } catch (TypeException $cause) {
            throw TableException::damaged($this->uri, 'its schema is malformed', $cause);
        }

        return $this->table = $table;
    }

    private function applyOne(string $kind, Record $action): void
    {
        if ($kind === 'add') {
            $file = DataFile::parse($action);
            $this->files[$file->key()] = $file;
            unset($this->tombstones[$file->key()]);
        } elseif ($kind === 'remove') {
            $tombstone = Tombstone::parse($action, $this->time > 0 ? $this->time : (int) (microtime(true) * 1000));
            $this->tombstones[$tombstone->file->key()] = $tombstone;
            unset($this->files[$tombstone->file->key()]);
        } elseif ($kind === 'metaData') {
            [$this->metadata, $this->table] = [$action, null];
        } elseif ($kind === 'protocol') {
            [$this->features, $this->table] = [Features::parse($action), null];
        } else {
            $key = "{$kind} " . $action->text($kind === 'txn' ? 'appId' : 'domain');
            $this->kept[$key] = [$kind => $action->values];

            if ($action->flag('removed', false)) {
                unset($this->kept[$key]);
            }
        }
    }
}
