<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Log;

use Flow\ETL\Adapter\Delta\Protocol\DataFile;
use Flow\ETL\Adapter\Delta\Protocol\Metadata;
use Flow\ETL\Adapter\Delta\Protocol\RandomId;

/**
 * What one commit is to do.
 *
 * @internal
 */
final readonly class Change
{
    /**
     * @param array<string, string> $parameters
     * @param list<DataFile> $added
     * @param list<DataFile> $removed
     * @param ?Metadata $table if it is new
     * @param bool $changesData false if rows only move between files
     */
    public function __construct(
        public string $operation,
        public array $parameters,
        public array $added,
        public array $removed = [],
        public ?Metadata $table = null,
        public bool $changesData = true,
    ) {}

    public function isEmpty(): bool
    {
        return $this->added === [] && $this->removed === [] && $this->table === null;
    }

    /** The entry that follows a snapshot. No two are alike, so a writer can tell its own. */
    public function text(Snapshot $snapshot, int $time): string
    {
        $actions = [
            [
                'commitInfo' => [
                    ...(
                        ($this->table ?? $snapshot->table())->isOn('delta.enableInCommitTimestamps')
                            ? ['inCommitTimestamp' => $time]
                            : []
                    ),
                    'timestamp' => $time,
                    'operation' => $this->operation,
                    'operationParameters' => (object) $this->parameters,
                    'operationMetrics' => [
                        'numAddedFiles' => (string) count($this->added),
                        'numRemovedFiles' => (string) count($this->removed),
                    ],
                    ...($snapshot->exists() ? ['readVersion' => $snapshot->version] : []),
                    'engineInfo' => 'Flow Native',
                    'txnId' => RandomId::next(),
                ],
            ],
            ...($snapshot->exists() ? [] : [['protocol' => $snapshot->features()->action()]]),
            ...($this->table === null ? [] : [['metaData' => $this->table->action()]]),
            ...array_map(fn(DataFile $file): array => $file->removed($this->changesData, $time), $this->removed),
            ...array_map(fn(DataFile $file): array => $file->added($this->changesData), $this->added),
        ];

        return implode('', array_map(
            static fn(array $action): string => (
                json_encode($action, JSON_THROW_ON_ERROR | JSON_UNESCAPED_SLASHES | JSON_INVALID_UTF8_SUBSTITUTE) . "\n"
            ),
            $actions,
        ));
    }
}
