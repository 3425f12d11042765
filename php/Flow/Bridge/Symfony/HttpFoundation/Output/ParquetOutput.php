<?php

declare(strict_types=1);

namespace Flow\Bridge\Symfony\HttpFoundation\Output;

use Flow\Bridge\Symfony\HttpFoundation\Output;
use Flow\ETL\IO\Loader;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Path;
use Flow\Parquet\Options;
use Flow\Parquet\ParquetFile\Compressions;

use function Flow\ETL\Adapter\Parquet\to_parquet;

/** With the options of `to_parquet()`. */
final class ParquetOutput implements Output
{
    public function __construct(
        private readonly ?Options $options = null,
        private readonly Compressions $compressions = Compressions::SNAPPY,
        private readonly ?Schema $schema = null,
    ) {}

    public function loader(Path $path, Filesystem $filesystem): Loader
    {
        return to_parquet($path, $this->options, $this->compressions, $this->schema, filesystem: $filesystem);
    }

    public function type(): Type
    {
        return Type::PARQUET;
    }
}
