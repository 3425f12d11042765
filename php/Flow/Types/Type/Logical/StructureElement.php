<?php

declare(strict_types=1);

namespace Flow\Types\Type\Logical;

use Flow\Types\Type;

final class StructureElement
{
    public function __construct(
        public readonly string $name,
        public readonly Type $type,
        public readonly bool $optional = false,
    ) {}
}
