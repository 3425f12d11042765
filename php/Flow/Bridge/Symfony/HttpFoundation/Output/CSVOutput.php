<?php

declare(strict_types=1);

namespace Flow\Bridge\Symfony\HttpFoundation\Output;

use DateTimeInterface;
use Flow\Bridge\Symfony\HttpFoundation\Output;
use Flow\ETL\IO\Loader;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Path;

use function Flow\ETL\Adapter\CSV\to_csv;

/** With the options of `to_csv()`. */
final class CSVOutput implements Output
{
    public function __construct(
        private readonly bool $withHeader = true,
        private readonly string $separator = ',',
        private readonly string $enclosure = '"',
        private readonly string $escape = '',
        private readonly string $newLineSeparator = PHP_EOL,
        private readonly string $datetimeFormat = DateTimeInterface::ATOM,
    ) {}

    public function loader(Path $path, Filesystem $filesystem): Loader
    {
        return to_csv(
            $path,
            $this->withHeader,
            $this->separator,
            $this->enclosure,
            $this->escape,
            $this->newLineSeparator,
            $this->datetimeFormat,
            filesystem: $filesystem,
        );
    }

    public function type(): Type
    {
        return Type::CSV;
    }
}
