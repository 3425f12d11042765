<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

use Flow\ETL\Foundation\Exception\SourcePathException;
use Flow\ETL\IO\Layout\Partition\PartitionValue;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Filesystem\Path\PartitionPath;

/**
 * One level of the directories below a destination's root.
 *
 * @internal
 */
final class PartitionLevel
{
    /** @param Definition|string $shape the column of `column=value` directories, or a name with placeholders */
    public function __construct(
        public readonly Definition|string $shape,
    ) {}

    /** Whether some partition could have this directory. */
    public function fits(string $name): bool
    {
        return is_string($this->shape)
            ? preg_match('~^' . PartitionPath::regex($this->shape) . '$~sD', $name) === 1
            : array_key_exists($this->shape->name(), PartitionPath::parse($name));
    }

    /** Equal for the names that a reader takes for one value, such as `month=1` and `month=01` of an integer. */
    public function key(string $name): string
    {
        if (is_string($this->shape)) {
            return '/' . PartitionPath::normalize($name);
        }

        $values = PartitionPath::parse($name);

        if (!array_key_exists($this->shape->name(), $values)) {
            return "/{$name}";
        }

        $text = $values[$this->shape->name()];

        try {
            // A date has one spelling, and a cast would take any hour of the day for it.
            $text = $text === null
            || in_array(ColumnKind::of($this->shape->type()), [ColumnKind::String, ColumnKind::Date], true)
                ? $text
                : PartitionValue::toText($this->shape, PartitionValue::fromText($this->shape, $text, $name));
        } catch (SourcePathException) {
            return "/{$name}";
        }

        return $text === null ? 'null' : "={$text}";
    }
}
