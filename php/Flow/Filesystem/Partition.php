<?php

declare(strict_types=1);

namespace Flow\Filesystem;

use Flow\Filesystem\Exception\InvalidArgumentException;
use Flow\Filesystem\Path\PartitionPath;

/** A `name=value` directory. */
final readonly class Partition
{
    public function __construct(
        public string $name,
        public ?string $value,
    ) {
        if ($name === '') {
            throw new InvalidArgumentException('A partition needs a name.');
        }
    }

    /** The directory's name, escaped as writers escape it. */
    public function segment(): string
    {
        return PartitionPath::directory($this->name, $this->value);
    }
}
