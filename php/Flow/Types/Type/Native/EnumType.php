<?php

declare(strict_types=1);

namespace Flow\Types\Type\Native;

use BackedEnum;
use Flow\Types\Exception\CastingException;
use Flow\Types\Exception\InvalidArgumentException;
use Flow\Types\Type\BaseType;
use ReflectionEnum;
use UnitEnum;

final class EnumType extends BaseType
{
    /** @var class-string<UnitEnum> */
    public readonly string $class;

    /** @var array<string, UnitEnum> */
    private readonly array $cases;

    public function __construct(string $class)
    {
        if (!is_subclass_of($class, UnitEnum::class) || !enum_exists($class)) {
            throw new InvalidArgumentException(sprintf('"%s" is not an enum.', $class));
        }

        $cases = [];

        foreach ((new ReflectionEnum($class))->getCases() as $case) {
            $cases[$case->getName()] = $case->getValue();
        }

        $this->class = $class;
        $this->cases = $cases;
    }

    public function isValid(mixed $value): bool
    {
        return $value instanceof $this->class;
    }

    /** Takes a case, the value of a backed case, or the name of a case, in that order. */
    public function cast(mixed $value): UnitEnum
    {
        if ($value instanceof UnitEnum && $this->isValid($value)) {
            return $value;
        }

        if (!is_string($value) && !is_int($value)) {
            throw new CastingException($value, $this);
        }

        foreach ($this->cases as $case) {
            if ($case instanceof BackedEnum && (string) $case->value === (string) $value) {
                return $case;
            }
        }

        return $this->named((string) $value);
    }

    /**
     * @internal
     *
     * @return list<string>
     */
    public function names(): array
    {
        return array_keys($this->cases);
    }

    /**
     * @internal
     *
     * @throws CastingException
     */
    public function named(string $name): UnitEnum
    {
        return $this->cases[$name] ?? throw new CastingException($name, $this, 'it has no such case');
    }

    public function toString(): string
    {
        return "enum<{$this->class}>";
    }

    public function normalize(): array
    {
        return ['type' => 'enum', 'class' => $this->class];
    }
}
