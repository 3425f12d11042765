<?php

declare(strict_types=1);

namespace Flow\Types\Type\Logical;

use Flow\Types\Type\BaseType;

/** The name of a class or interface; with `$class`, of that one or a descendant. */
final class ClassStringType extends BaseType
{
    public function __construct(
        public readonly ?string $class = null,
    ) {}

    public function isValid(mixed $value): bool
    {
        if (!is_string($value) || !class_exists($value) && !interface_exists($value)) {
            return false;
        }

        return $this->class === null || is_a($value, $this->class, true);
    }

    public function toString(): string
    {
        return $this->class === null ? 'class-string' : "class-string<{$this->class}>";
    }

    public function normalize(): array
    {
        return ['type' => 'class_string', 'class' => $this->class];
    }
}
