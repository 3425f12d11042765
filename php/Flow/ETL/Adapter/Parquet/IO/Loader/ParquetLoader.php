<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Parquet\IO\Loader;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Format\HasNativeHandle;
use Flow\ETL\IO\Format\NativeSink;
use Flow\ETL\IO\Format\PushedWriter;
use Flow\ETL\IO\Format\Unwritable;
use Flow\ETL\IO\Layout\Commit\StagedWrite;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\ETL\IO\Loader\FileWriter;
use Flow\ETL\IO\Loader\WriteLayout;
use Flow\ETL\IO\RowCaster;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Extension;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Column\RustBackend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Flow\Native\ParquetLoader as NativeParquetLoader;
use Flow\Native\Shape;
use Flow\Parquet\Option;
use Flow\Parquet\Options;
use Flow\Parquet\ParquetFile\Compressions;

/** Writes Parquet files, with statistics and a page index. The extension encodes them on every backend. */
final class ParquetLoader extends FileLoader implements HasNativeHandle, NativeSink
{
    private Compressions $compressions = Compressions::SNAPPY;

    private Options $options;

    private ?Schema $schema = null;

    /** @internal */
    public function __construct(string|Path $path, Filesystem $filesystem = new NativeLocalFilesystem())
    {
        Extension::require('Writing Parquet');
        parent::__construct($path, $filesystem);
        $this->options = new Options();
    }

    public function withCompressions(Compressions $compressions): self
    {
        $this->compressions = $compressions;

        return $this;
    }

    /** There is one engine, so this has no effect. */
    public function withEngine(?object $engine): self
    {
        return $this;
    }

    public function withOptions(Options $options): self
    {
        $this->options = $options;

        return $this;
    }

    /** The columns that the files get. Rows are cast to them by name, and other columns are left out. */
    public function withSchema(Schema $schema): self
    {
        $this->schema = $schema;

        return $this;
    }

    /** @internal */
    public function bind(Schema $schema): WriteLayout
    {
        $layout = parent::bind($schema);
        $stored = $this->stored($layout);

        foreach ($stored->all() as $column) {
            if (!$column->isNullable() && !$schema->has($column->name())) {
                throw $this->unwritable(
                    "the rows lack the column \"{$column->name()}\". Add it, or make it nullable in the schema",
                );
            }
        }

        $problem = Unwritable::reason($stored);

        return $problem === null ? $layout : throw $this->unwritable($problem);
    }

    /** @internal */
    public function nativeHandle(string $options): object
    {
        return NativeParquetLoader::planned($options);
    }

    /** @internal */
    public function nativeFormat(WriteLayout $layout): array|string
    {
        return $this->schema === null || $this->schema->isSame($layout->body)
            ? $this->format($layout->body)
            : 'withSchema() casts in PHP';
    }

    protected function writer(WriteLayout $layout, StagedWrite $staging, Backend $backend): FileWriter
    {
        $stored = $this->stored($layout);
        $caster = new RowCaster($stored, new RustBackend(), "Cannot write \"{$this->uri()}\".");

        return new PushedWriter(
            $this,
            $layout,
            $this->format($stored),
            $stored,
            $backend,
            $this->schema === null ? null : static fn(Rows $rows): array => [...$caster->cast($rows)][0]->columnList(),
        );
    }

    /** The columns in the files. */
    private function stored(WriteLayout $layout): Schema
    {
        return $this->schema?->gracefulRemove(...$this->columnsInPathOnly()) ?? $layout->body;
    }

    /** @return array{parquet: !Shape::ParquetWriteOptions} */
    private function format(Schema $stored): array
    {
        return ['parquet' => [
            'fields' => NativeType::fields($stored),
            'codec' => match ($this->compressions) {
                Compressions::GZIP => ['gzip' => (int) $this->options->get(Option::GZIP_COMPRESSION_LEVEL)],
                Compressions::ZSTD => ['zstd' => (int) $this->options->get(Option::ZSTD_COMPRESSION_LEVEL)],
                Compressions::LZ4_RAW, Compressions::LZ4 => 'lz4',
                Compressions::SNAPPY => 'snappy',
                Compressions::BROTLI => 'brotli',
                Compressions::UNCOMPRESSED => 'uncompressed',
            },
            'row_group_bytes' => (int) $this->options->get(Option::ROW_GROUP_SIZE_BYTES),
            'page_bytes' => (int) $this->options->get(Option::PAGE_SIZE_BYTES),
            'page_rows' => (int) $this->options->get(Option::PAGE_MAXIMUM_ROWS_COUNT),
            'dictionary' => (bool) $this->options->get(Option::DICTIONARY_ENABLED),
            'version' => (int) $this->options->get(Option::WRITER_VERSION),
        ]];
    }

    private function unwritable(string $problem): InvalidArgumentException
    {
        return new InvalidArgumentException("Cannot write \"{$this->uri()}\" as Parquet: {$problem}.");
    }
}
