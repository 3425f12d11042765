<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Parquet\IO\Extractor;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\IO\Format\ColumnarExtractor;
use Flow\ETL\IO\Format\HasNativeHandle;
use Flow\ETL\IO\Format\LocalCopy;
use Flow\ETL\IO\Format\NativeFile;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Extension;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Objects\ObjectStore;
use Flow\Filesystem\Path;
use Flow\Native\ParquetExtractor as NativeParquetExtractor;
use Flow\Native\Shape;
use Flow\Parquet\Binary\ByteOrder;
use Flow\Parquet\Options;
use Generator;

/** Reads Parquet files, matching their columns by name. The extension decodes them on every backend. */
final class ParquetExtractor extends ColumnarExtractor implements HasNativeHandle
{
    /** The decoder recurses for each level, on a stack of fixed size. */
    private const DEEPEST = 256;

    /** In an object store, the rows of more files are not counted for an estimate. */
    private const MOST_COUNTED = 64;

    private int $offset = 0;

    private Limits $limits;

    /** @var ?array{?RemoteFiles} set once it is known whether this plan reads by ranges */
    private ?array $remote = null;

    /** @internal */
    public function __construct(string|Path $path, Filesystem $filesystem = new NativeLocalFilesystem())
    {
        Extension::require('Reading Parquet');
        parent::__construct($path, $filesystem);
        $this->limits = new Limits();
    }

    public function open(Backend $backend, Resources $resources = new Resources()): static
    {
        $copy = parent::open($backend, $resources);
        $copy->remote = null;

        if ($copy->store instanceof ObjectStore && $copy->isInferred()) {
            RemoteFiles::anticipate($copy->store, $copy->limits);
        }

        return $copy;
    }

    public function withByteOrder(ByteOrder $byteOrder): self
    {
        return $byteOrder === ByteOrder::LITTLE_ENDIAN
            ? $this
            : throw new InvalidArgumentException('Parquet files are always little-endian. Leave the byte order out.');
    }

    /** There is one engine, so this has no effect. */
    public function withEngine(?object $engine): self
    {
        return $this;
    }

    /** The most columns in a file, counting each field of a structure; 32,768 by default. */
    public function withMaxColumns(int $maxColumns): self
    {
        $this->limits = $this->limits->with('columns', $maxColumns, __FUNCTION__);

        return $this;
    }

    /** How many levels of lists, maps and structures a column may have; 64 by default. */
    public function withMaxDepth(int $maxDepth): self
    {
        $this->limits = $this->limits->with('depth', $maxDepth, __FUNCTION__, self::DEEPEST);

        return $this;
    }

    /** The largest footer; 256 MiB by default. */
    public function withMaxFooterBytes(int $maxFooterBytes): self
    {
        $this->limits = $this->limits->with('footer_bytes', $maxFooterBytes, __FUNCTION__);

        return $this;
    }

    /** The largest page, once unpacked; 1 GiB by default. */
    public function withMaxPageBytes(int $maxPageBytes): self
    {
        $this->limits = $this->limits->with('page_bytes', $maxPageBytes, __FUNCTION__);

        return $this;
    }

    /** Skips this many rows, counted over all files, as `offset()` right after the read does. */
    public function withOffset(int $offset): self
    {
        if ($offset < 0) {
            throw new InvalidArgumentException("The offset cannot be negative, but is {$offset}.");
        }

        $this->offset = $offset;

        return $this;
    }

    /** All options are the writer's, so this has no effect. */
    public function withOptions(Options $options): self
    {
        return $this;
    }

    /** @internal */
    public function skipsByStatistics(): bool
    {
        return $this->isLocal() || $this->remote() !== null;
    }

    /** @internal */
    public function skipsFirstRows(): bool
    {
        return $this->offset > 0;
    }

    public function statistics(): Statistics
    {
        if (!$this->skipsByStatistics()) {
            return new Statistics();
        }

        if (!$this->isLocal() && $this->opened() !== $this) {
            return $this->opened()->statistics();
        }

        $paths = array_column($this->files(new Criteria(columns: [])), 'path');
        $bytes = array_sum(array_map(
            fn(string $path): int => $this->remote()?->size($path) ?? (int) $this->store->size($path),
            $paths,
        ));

        if (!$this->isLocal() && count(array_diff($paths, array_keys($this->counts))) > self::MOST_COUNTED) {
            return new Statistics(size: Cardinality::exact($bytes));
        }

        return new Statistics(
            Cardinality::exact(max(0, $this->rowsIn($paths) - $this->offset)),
            Cardinality::exact($bytes),
        );
    }

    public function nativeRefusal(Schema $body): ?string
    {
        return $this->remote() === null ? parent::nativeRefusal($body) : null;
    }

    /** @internal */
    public function nativeHandle(string $options): object
    {
        return NativeParquetExtractor::planned($options);
    }

    /** @return array{parquet: !Shape::ParquetReadOptions} */
    public function nativeOptions(Schema $body, Schema $output, Criteria $criteria): array
    {
        /** @var !Shape::ParquetLimits $limits */
        $limits = $this->limits->values;

        return ['parquet' => [
            'fields' => NativeType::fields($output),
            'conjuncts' => self::hints($criteria),
            'offset' => $this->withOwnOffset($criteria)->offset,
            'limit' => $criteria->limit,
            'limits' => $limits,
            'known_names' => $this->knownNames(),
            'is_inferred' => $this->isInferred(),
        ]];
    }

    protected function extensions(): array
    {
        return ['parquet', 'parq', 'pq'];
    }

    protected function signature(): string
    {
        return 'PAR1';
    }

    protected function describe(array $paths, int $threads): array
    {
        return NativeParquetExtractor::describe(
            $paths,
            $threads,
            json_encode($this->limits->values, JSON_THROW_ON_ERROR),
        );
    }

    protected function alone(SourceFile $file, Schema $stored, Backend $backend): self
    {
        $alone = ($this->remote() === null ? new self($file->path) : new self($file->path, $this->filesystem))->only(
            $file,
        );
        $alone->limits = $this->limits;
        $alone = $alone->withSchema($stored)->open($backend, $this->resources());
        $alone->remote = [$this->remote()];

        return $alone;
    }

    protected function footers(array $paths): Generator
    {
        return $this->remote()?->footers($paths, $this->limits) ?? parent::footers($paths);
    }

    protected function localCopy(string $path): ?LocalCopy
    {
        return $this->remote() === null ? parent::localCopy($path) : null;
    }

    protected function located(SourceFile $file): ?NativeFile
    {
        return $this->remote()?->file($file->path);
    }

    private function remote(): ?RemoteFiles
    {
        return $this->isLocal() ? null : ($this->remote ??= [RemoteFiles::of($this->store, $this->uri())])[0];
    }

    protected function withOwnOffset(Criteria $criteria): Criteria
    {
        $offset = $this->offset + min($criteria->offset, PHP_INT_MAX - $this->offset);

        return new Criteria($criteria->limit, $offset, $criteria->columns, $criteria->conjuncts, $criteria->pathFilter);
    }
}
