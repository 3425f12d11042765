<?php

declare(strict_types=1);

namespace Flow\Types\Type\Logical;

use Flow\Types\Exception\InvalidArgumentException;
use Flow\Types\Type\BaseType;

final class InstanceOfType extends BaseType
{
    public function __construct(
        public readonly string $class,
    ) {
        if (!class_exists($class) && !interface_exists($class)) {
            throw new InvalidArgumentException(sprintf('Class "%s" does not exist.', $class));
        }
    }

    public function isValid(mixed $value): bool
    {
        return $value instanceof $this->class;
    }

    public function toString(): string
    {
        return "object<{$this->class}>";
    }

    public function normalize(): array
    {
        return ['type' => 'instance_of', 'class' => $this->class];
    }
}
