<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta;

use DateTimeInterface;
use Flow\ETL\Adapter\Delta\Exception\TableException;
use Flow\ETL\Adapter\Delta\Files\Folder;
use Flow\ETL\Adapter\Delta\Files\TableScan;
use Flow\ETL\Adapter\Delta\Log\Log;
use Flow\ETL\Adapter\Delta\Log\Snapshot;
use Flow\ETL\Adapter\Delta\Protocol\Metadata;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Extractor\PartitionTypes;
use Flow\ETL\IO\Extractor\SourceSchema;
use Flow\ETL\IO\Layout\Commit\ReadSet;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Extension;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Exception\RuntimeException as StoreException;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Flow\Types\Exception\Exception as TypeException;
use Flow\Types\Type\Logical\DateTimeType;

/** Reads one version of a Delta table. Each run takes the latest, unless one is chosen. */
final class DeltaExtractor extends TableScan
{
    private DateTimeInterface|int|null $chosen = null;

    private ?Snapshot $snapshot = null;

    /** @internal */
    public function __construct(string|Path $path, Filesystem $filesystem = new NativeLocalFilesystem())
    {
        Extension::require('Reading a Delta table');
        parent::__construct(new Folder(Path::from($path), $filesystem));
    }

    public function open(Backend $backend, Resources $resources = new Resources()): static
    {
        $copy = parent::open($backend, $resources);
        $copy->snapshot = null;

        return $copy;
    }

    /** A table has its own types, so this throws. */
    public function partitionTypes(PartitionTypes $types): static
    {
        throw self::typed(__FUNCTION__);
    }

    /** @internal A run that reads a version by its choice means to leave the later ones out. */
    public function reportTo(ReadSet $reads): void
    {
        if ($this->chosen === null) {
            $key = "{$this->table()->id} {$this->folder->identity()}";
            $reads->tables[$key] = min($reads->tables[$key] ?? PHP_INT_MAX, $this->snapshot()->version);
        }
    }

    /** Adds the column `_input_file_uri`. */
    public function withMetadataColumns(bool $addMetadataColumns = true): static
    {
        $this->uriColumn = $addMetadataColumns ? SourceSchema::URI_COLUMN : null;

        return $this;
    }

    /** A table has its own types, so this throws. */
    public function withSchema(Schema $schema): static
    {
        throw self::typed(__FUNCTION__);
    }

    /** Reads the version that was the latest at this moment. Text is ISO 8601, and in UTC unless it has an offset. */
    public function withTimestamp(DateTimeInterface|string $timestamp): self
    {
        try {
            $this->chosen = (new DateTimeType())->cast($timestamp);
        } catch (TypeException $cause) {
            throw new InvalidArgumentException(
                "withTimestamp() needs a moment such as \"2026-03-01 12:00:00\". {$cause->getMessage()}",
                previous: $cause,
            );
        }

        return $this;
    }

    /** A table has its own types, so this throws. */
    public function withTypes(array $types): static
    {
        throw self::typed(__FUNCTION__);
    }

    /** Versions count from 0. */
    public function withVersion(int $version): self
    {
        $this->chosen = $version >= 0
            ? $version
            : throw new InvalidArgumentException("A version cannot be negative, but is {$version}.");

        return $this;
    }

    protected function dataFiles(): array
    {
        $this->table();

        return array_values($this->snapshot()->files());
    }

    protected function table(): Metadata
    {
        return $this->snapshot()->table();
    }

    private static function typed(string $method): InvalidArgumentException
    {
        return new InvalidArgumentException(
            "A Delta table has its own schema, so {$method}() does not apply. Use select() and cast().",
        );
    }

    private function snapshot(): Snapshot
    {
        $log = new Log($this->folder, $this->resources());

        try {
            return $this->snapshot ??= $log->snapshot(
                $this->chosen instanceof DateTimeInterface ? $log->versionAt($this->chosen) : $this->chosen,
            );
        } catch (StoreException $failure) {
            throw TableException::failed('read', $this->folder->uri, $failure);
        }
    }
}
