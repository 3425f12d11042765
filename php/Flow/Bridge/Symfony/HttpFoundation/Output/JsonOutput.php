<?php

declare(strict_types=1);

namespace Flow\Bridge\Symfony\HttpFoundation\Output;

use DateTimeInterface;
use Flow\Bridge\Symfony\HttpFoundation\Output;
use Flow\ETL\IO\Loader;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Path;

use function Flow\ETL\Adapter\JSON\to_json;

/** With the options of `to_json()`. */
final class JsonOutput implements Output
{
    public function __construct(
        private readonly int $flags = JSON_THROW_ON_ERROR,
        private readonly string $dateTimeFormat = DateTimeInterface::ATOM,
        private readonly bool $putRowsInNewLines = false,
    ) {}

    public function loader(Path $path, Filesystem $filesystem): Loader
    {
        return to_json($path, $this->flags, $this->dateTimeFormat, $this->putRowsInNewLines, filesystem: $filesystem);
    }

    public function type(): Type
    {
        return Type::JSON;
    }
}
