<?php

declare(strict_types=1);

namespace Flow\Floe\IO;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Extractor\Batches;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\FileExtractor;
use Flow\ETL\IO\Extractor\SampledSource;
use Flow\ETL\IO\Extractor\SchemaUnion;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Extractor\SourceSchema;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\IO\Extractor\StoredSchema;
use Flow\ETL\IO\Format\NativeFile;
use Flow\ETL\IO\Format\NativeSource;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\IO\RowCaster;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Metadata;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Flow\Floe\Codec;
use Flow\Floe\Codec\NoopCodec;
use Flow\Floe\Storage\Limits;
use Flow\Native\Shape;
use Generator;

/** Reads Floe files. Columns are matched by name; the first files give the schema, and a declared one casts. */
final class FloeExtractor extends FileExtractor implements NativeSource, SampledSource
{
    private Limits $limits;

    private bool $samplesEveryFile = false;

    /** Of the files that gave the schema, unless it is declared. */
    private ?SchemaUnion $union = null;

    private bool $unionByName = false;

    /**
     * @internal
     *
     * @param string|Path|resource $path
     * @param int $chunkSize the most bytes to ask a file for at once
     */
    public function __construct(
        mixed $path,
        private readonly Codec $codec = new NoopCodec(),
        private readonly int $chunkSize = 65_536,
        Filesystem $filesystem = new NativeLocalFilesystem(),
    ) {
        parent::__construct($path, $filesystem);

        self::positive($chunkSize, 'The chunk size');
        $this->limits = new Limits();
    }

    /** What the first file was given as metadata. */
    public function metadata(): Metadata
    {
        $source = $this->opened();
        $first = $source->files(new Criteria(columns: []))[0] ?? null;

        return $first === null ? Metadata::empty() : $source->file($first)->footer->metadata;
    }

    /** Takes the schema from all files at once. A column whose types have nothing in common is read as text. */
    public function unionByName(bool $union = true): self
    {
        $this->unionByName = $union;

        return $this;
    }

    /** @internal */
    public function widened(): ?static
    {
        if ($this->declaredSchema() !== null || $this->unionByName || $this->samplesEveryFile) {
            return null;
        }

        $copy = clone $this;
        $copy->samplesEveryFile = true;

        return $copy;
    }

    /** Refuses a file with more columns than this; 32,768 by default. */
    public function withMaxColumns(int $maxColumns): self
    {
        return $this->limit(columns: self::positive($maxColumns, 'The column limit'));
    }

    /** Refuses a file with a column that nests more levels than this, counting its own; 64 by default. */
    public function withMaxDepth(int $maxDepth): self
    {
        return $this->limit(depth: self::positive($maxDepth, 'The depth limit'));
    }

    /** Refuses a file with a larger footer; 64 MiB by default. */
    public function withMaxFooterBytes(int $maxFooterBytes): self
    {
        return $this->limit(footerBytes: self::positive($maxFooterBytes, 'The footer limit'));
    }

    /** Refuses a frame that is larger than this, stored, unpacked or at 16 bytes a value; 256 MiB by default. */
    public function withMaxFrameBytes(int $maxFrameBytes): self
    {
        return $this->limit(frameBytes: self::positive($maxFrameBytes, 'The frame limit'));
    }

    public function statistics(): Statistics
    {
        $source = $this->opened();
        $files = $source->files(new Criteria(columns: []));
        $bytes = $source->storedBytes($files);

        // Behind a stream wrapper, reaching a footer means fetching the whole file.
        return $bytes === null
            ? new Statistics()
            : new Statistics(
                Cardinality::exact(array_sum(array_map(static fn(SourceFile $file): int => $source
                    ->file($file)
                    ->footer->rows(), $files))),
                Cardinality::exact($bytes),
            );
    }

    /** @internal */
    public function appliesOffset(): bool
    {
        return true;
    }

    /** @internal */
    public function nativeFile(SourceFile $file, Schema $body): NativeFile
    {
        $opened = $this->file($file);
        $this->check($opened, $body);

        return FloeScan::file($opened, $body);
    }

    /**
     * @internal
     *
     * @return array{floe: !Shape::FloeExtractor}
     */
    public function nativeOptions(Schema $body, Schema $output, Criteria $criteria): array
    {
        return ['floe' => [
            'fields' => NativeType::fields($output),
            'offset' => $criteria->offset,
            'limit' => $criteria->limit,
            'max_frame_bytes' => min($this->limits->frameBytes, FloeScan::FRAME_BYTES),
        ]];
    }

    /** @internal */
    public function nativeRefusal(Schema $body): ?string
    {
        foreach ($body->all() as $column) {
            if (FloeScan::isCheckedInPhp($column->type())) {
                return "values of type {$column->type()->toString()} are checked in PHP";
            }
        }

        return $this->codec->id() === 0 ? null : 'the codec is PHP code';
    }

    /** @internal */
    public function readRange(SourceFile $file, ?array $range, Schema $wanted, Backend $backend): Generator
    {
        [$from, $to] = $range ?? [0, PHP_INT_MAX];

        return Batches::window($this->conformed($this->file($file), $wanted, $from, $backend), 0, $to - $from);
    }

    protected function extensions(): array
    {
        return ['floe'];
    }

    protected function inferBody(iterable $files): Schema
    {
        $union = new SchemaUnion($this->unionByName);
        $this->union = $union;
        $seen = 0;

        foreach ($files as $file) {
            $union->add($this->file($file)->schema(null));

            if (++$seen === SchemaInference::SAMPLE_FILES && !$this->unionByName && !$this->samplesEveryFile) {
                break;
            }
        }

        return $union->schema();
    }

    protected function readFile(SourceFile $file, Schema $wanted, Backend $backend): Generator
    {
        return $this->conformed($this->file($file), $wanted, 0, $backend);
    }

    protected function rows(Criteria $criteria, Backend $backend): Generator
    {
        return $criteria->offset === 0
            ? parent::rows($criteria, $backend)
            : Batches::window($this->afterOffset($criteria, $backend), 0, $criteria->limit);
    }

    protected function storesTypes(): bool
    {
        return true;
    }

    /** @return Generator<int, Rows> */
    private function afterOffset(Criteria $criteria, Backend $backend): Generator
    {
        $output = SourceSchema::only($this->schema(), $criteria->columns);
        $wanted = SourceSchema::only($this->bodySchema(), $criteria->columns);
        $skipped = $criteria->offset;

        foreach ($this->files($criteria) as $source) {
            $file = $this->file($source);

            foreach ($this->conformed($file, $wanted, $skipped, $backend) as $rows) {
                yield SourceSchema::complete($rows, $source, $output, $backend);
            }

            $skipped = max($skipped - $file->footer->rows(), 0);
        }
    }

    /** @return StoredSchema the wanted columns, as far as the file has them */
    private function check(FloeFile $file, Schema $wanted): StoredSchema
    {
        $stored = $file->schema($wanted->names());
        $this->refuseMistypedColumns(new SourceFile($file->path), static fn(): array => $stored->names);

        if ($this->union === null || $this->declaredSchema() !== null) {
            $stored->requireColumnsOf($wanted);
        } else {
            $this->union->check($stored, $wanted, $this->schema()->names(), $this->typedColumns());
        }

        return $stored;
    }

    /** @return Generator<int, Rows> */
    private function conformed(FloeFile $file, Schema $wanted, int $skipped, Backend $backend): Generator
    {
        $stored = $this->check($file, $wanted);
        $isSame = $stored->schema->isSame($wanted);
        $caster = new RowCaster($wanted, $backend, "Cannot read \"{$file->path}\".", $skipped);

        foreach ($file->batches($stored->schema, $skipped, $backend) as $rows) {
            yield from match (true) {
                $isSame => [$rows],
                $this->union === null || $this->declaredSchema() !== null => $caster->cast($rows),
                default => SchemaUnion::watch($caster->cast($rows)),
            };
        }
    }

    private function file(SourceFile $file): FloeFile
    {
        return new FloeFile(
            $file->path,
            $this->inputs()->of($file->path, $file->version),
            $this->codec,
            $this->limits,
            $this->chunkSize,
        );
    }

    private function limit(int ...$changes): self
    {
        $this->limits = $this->limits->with(...$changes);

        return $this;
    }

    private static function positive(int $value, string $setting): int
    {
        return $value >= 1
            ? $value
            : throw new InvalidArgumentException("{$setting} must be at least 1, but is {$value}.");
    }
}
