<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Log;

use Flow\ETL\Adapter\Delta\Exception\TableException;
use Flow\ETL\Adapter\Delta\Files\Folder;
use Flow\ETL\Adapter\Delta\Files\GivenFiles;
use Flow\ETL\Adapter\Delta\Files\ParquetWrite;
use Flow\ETL\Adapter\Delta\Protocol\DataFile;
use Flow\ETL\Adapter\Delta\Protocol\Field;
use Flow\ETL\Adapter\Delta\Protocol\Metadata;
use Flow\ETL\Adapter\Delta\Protocol\Record;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Layout\Commit\Destination;
use Flow\ETL\IO\Layout\Commit\StagedWrite;
use Flow\ETL\IO\Loader\WriteLayout;
use Flow\ETL\IO\Native\Run;
use Flow\ETL\Values\Column\PhpColumn;
use Flow\ETL\Values\Column\RustBackend;
use Flow\Filesystem\Store\LocalDisk;
use Generator;

/**
 * A whole snapshot in Parquet, from which a reader need only replay the later commits.
 *
 * @internal
 */
final class Checkpoint
{
    private const DELETIONS = [
        'storageType' => '!string',
        'pathOrInlineDv' => '!string',
        'offset' => 'integer',
        'sizeInBytes' => '!integer',
        'cardinality' => '!long',
    ];

    /** A `!` marks what other readers require to be declared as never null. */
    private const COLUMNS = [
        'txn' => ['appId' => '!string', 'version' => '!long', 'lastUpdated' => 'long'],
        'add' => [
            'path' => '!string',
            'partitionValues' => '!map',
            'size' => '!long',
            'modificationTime' => '!long',
            'dataChange' => '!boolean',
            'stats' => 'string',
            'tags' => 'map',
            'deletionVector' => self::DELETIONS,
        ],
        'remove' => [
            'path' => '!string',
            'deletionTimestamp' => 'long',
            'dataChange' => '!boolean',
            'extendedFileMetadata' => 'boolean',
            'deletionVector' => self::DELETIONS,
        ],
        'metaData' => [
            'id' => '!string',
            'name' => 'string',
            'description' => 'string',
            'format' => ['provider' => '!string', 'options' => 'map'],
            'schemaString' => '!string',
            'partitionColumns' => '!array',
            'configuration' => '!map',
            'createdTime' => 'long',
        ],
        'protocol' => [
            'minReaderVersion' => '!integer',
            'minWriterVersion' => '!integer',
            'readerFeatures' => 'array',
            'writerFeatures' => 'array',
        ],
        'domainMetadata' => ['domain' => '!string', 'configuration' => '!string', 'removed' => '!boolean'],
    ];

    public function __construct(
        private readonly Folder $folder,
        private readonly Resources $resources,
    ) {}

    /**
     * @param list<string> $names the files of one checkpoint
     *
     * @return Generator<int, Record>
     */
    public function read(int $version, array $names): Generator
    {
        $sidecars = [];

        foreach ($names as $name) {
            $actions = str_ends_with($name, '.json')
                ? (new Commit($this->folder->uri, $version, (string) $this->folder->content($name)))->actions
                : $this->rows($name);

            foreach ($actions as $action) {
                $sidecar = $action->record('sidecar')?->text('path');
                array_push($sidecars, ...$sidecar === null ? [] : [basename(rawurldecode($sidecar))]);

                yield $action;
            }
        }

        foreach ($sidecars as $sidecar) {
            yield from $this->rows("_delta_log/_sidecars/{$sidecar}");
        }
    }

    /** Writes one at every tenth version, or as often as the table says. */
    public function writeIfDue(Snapshot $snapshot): void
    {
        $table = $snapshot->table();
        $interval = max(1, (int) ($table->properties['delta.checkpointInterval'] ?? 10));
        // Statistics in columns of their own are neither read nor written here, so such tables keep their own checkpoints.
        $hasOtherForm =
            $table->isOn('delta.checkpoint.writeStatsAsStruct')
            || isset($table->properties['delta.checkpoint.writeStatsAsJson'])
            && !$table->isOn('delta.checkpoint.writeStatsAsJson');

        if ($snapshot->version === 0 || ($snapshot->version % $interval) !== 0 || $hasOtherForm) {
            return;
        }

        $disk = new LocalDisk();
        $staging = new StagedWrite(Destination::temporary($disk), $disk, $this->resources);

        try {
            $count = $this->encode($snapshot, $staging);
            $bytes = $disk->open($staging->files()[0]->path)->content();
        } finally {
            $staging->release();
        }

        if ($this->folder->create(sprintf('_delta_log/%020d.checkpoint.parquet', $snapshot->version), $bytes)) {
            $this->folder->replace('_delta_log/_last_checkpoint', json_encode([
                'version' => $snapshot->version,
                'size' => $count,
            ], JSON_THROW_ON_ERROR));
        }
    }

    /**
     * @param array<string, mixed> $columns
     *
     * @return array{type: string, fields: list<array<string, mixed>>}
     */
    private static function structure(array $columns, bool $isStrict): array
    {
        $fields = [];

        /** @var string|array<string, mixed> $type */
        foreach ($columns as $name => $type) {
            $fields[] = [
                'name' => $name,
                'nullable' => !$isStrict || is_array($type) || !str_starts_with($type, '!'),
                'type' => is_array($type)
                    ? self::structure($type, $isStrict)
                    : match (ltrim($type, '!')) {
                        'map' => ['type' => 'map', 'keyType' => 'string', 'valueType' => 'string'],
                        'array' => ['type' => 'array', 'elementType' => 'string', 'containsNull' => !$isStrict],
                        default => ltrim($type, '!'),
                    },
            ];
        }

        return ['type' => 'struct', 'fields' => $fields];
    }

    private static function physical(Field $field, mixed $value): mixed
    {
        /** @var mixed $value */
        $value = is_object($value) ? get_object_vars($value) : $value;

        return is_array($value) && $field->kind === 'struct'
            ? array_map(static fn(Field $child): mixed => self::physical(
                $child,
                $value[$child->name] ?? null,
            ), $field->children)
            : $value;
    }

    /** @param array<string, mixed> $columns */
    private function columns(array $columns, bool $isStrict): Metadata
    {
        return Metadata::of($this->folder->uri, self::structure($columns, $isStrict)['fields']);
    }

    /** @return int how many actions there are */
    private function encode(Snapshot $snapshot, StagedWrite $staging): int
    {
        $columns = $this->columns(self::COLUMNS, isStrict: true);
        $fields = array_values($columns->fields);
        $layout = new WriteLayout([], array_keys($fields), $columns->schema(), null);
        $run = new Run(null, [new ParquetWrite($staging, $this->folder->uri, $fields, $layout)], $this->resources);
        [$actions, $count] = [$snapshot->actions((int) (microtime(true) * 1000)), 0];

        try {
            for (; $actions->valid(); $count += count($batch)) {
                for ($batch = []; $actions->valid() && count($batch) < 2048; $actions->next()) {
                    $batch[] = $actions->current() ?? [];
                }

                $run->push(Run::unwrap(
                    array_map(
                        static fn(Field $field): PhpColumn => new PhpColumn($field->type(), array_map(
                            static fn(array $action): mixed => self::physical($field, $action[$field->name] ?? null),
                            $batch,
                        )),
                        $fields,
                    ),
                    count($batch),
                ));
            }

            $run->push(null);
        } finally {
            $run->close();
        }

        return $count;
    }

    /** @return Generator<int, Record> */
    private function rows(string $name): Generator
    {
        $size = $this->folder->size($name) ?? throw TableException::damaged(
            $this->folder->uri,
            "its file \"{$name}\" is missing",
        );
        $columns = $this->columns([...self::COLUMNS, 'sidecar' => ['path' => 'string']], isStrict: false);
        $backend = new RustBackend();
        $file = new GivenFiles($this->folder, $columns, [new DataFile(strtr(rawurlencode($name), [
            '%2F' => '/',
        ]), $size)]);

        foreach ($file->open($backend, $this->resources)->extract($backend, new Criteria()) as $rows) {
            foreach ($rows->toArray() as $values) {
                yield new Record($values, $this->folder->uri, "\"{$name}\"");
            }
        }
    }
}
