<?php

declare(strict_types=1);

namespace Flow\Types\Type\Logical;

use Flow\Types\Exception\CastingException;
use Flow\Types\Type\BaseType;
use Flow\Types\Value\Markup;
use Flow\Types\Value\StoredMarkup;
use UnexpectedValueException;

/**
 * A document or an element of XML or HTML. It is stored as its text.
 *
 * @internal
 */
abstract class MarkupType extends BaseType
{
    /** Null for a node that is neither a document nor an element. */
    public static function of(object $node): ?self
    {
        foreach ([new XMLType(), new XMLElementType(), new HTMLType(), new HTMLElementType()] as $type) {
            if ($type->isValid($node)) {
                return $type;
            }
        }

        return null;
    }

    public function cast(mixed $value): object
    {
        try {
            return match (true) {
                is_object($value) && $this->isValid($value) => $value,
                is_string($value), $value instanceof StoredMarkup => $this->parse((string) $value),
                is_object($value) && self::of($value) !== null => $this->parse(Markup::text($value)),
                default => throw new CastingException($value, $this),
            };
        } catch (UnexpectedValueException $refusal) {
            throw new CastingException($value, $this, $refusal->getMessage());
        }
    }

    /** @internal Whether a text is a value of this type. */
    public function holds(string $text): bool
    {
        try {
            return $this->isValid($this->parse($text));
        } catch (UnexpectedValueException) {
            return false;
        }
    }

    /** @throws UnexpectedValueException */
    abstract protected function parse(string $text): object;
}
