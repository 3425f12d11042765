<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Loader;

use Flow\ETL\Adapter\XML\IO\Names;

/** @internal The writer's settings. */
final readonly class WriteOptions
{
    /**
     * @param array<string, string> $declaration
     * @param array<string, string> $rootAttributes
     */
    public function __construct(
        public string $root = 'rows',
        public string $row = 'row',
        public string $attributePrefix = Names::ATTRIBUTE_PREFIX,
        public string $dateTimeFormat = 'Y-m-d\TH:i:s.uP',
        public string $dateFormat = 'Y-m-d',
        public string $item = Names::ITEM,
        public string $entry = Names::ITEM,
        public string $key = Names::KEY,
        public string $value = Names::VALUE,
        public array $declaration = ['version' => '1.0', 'encoding' => 'UTF-8'],
        public array $rootAttributes = [],
    ) {}

    /** A copy with the settings that are passed by name. */
    public function with(mixed ...$changes): self
    {
        return new self(...[...get_object_vars($this), ...$changes]);
    }
}
