<?php

declare(strict_types=1);

namespace Flow\CLI\Console;

use Flow\ETL\Foundation\Exception\RuntimeException;

/** @internal A script of the user's that returns an object. */
final class PhpFile
{
    /**
     * @template T of object
     * @param class-string<T> ...$classes
     * @return T
     */
    public static function returning(string $path, string ...$classes): object
    {
        // A relative path would be looked for on the include path first.
        $file = realpath($path);

        if ($file === false || !is_file($file) || !is_readable($file)) {
            throw new RuntimeException("Cannot read \"{$path}\": there is no such file, or it is not readable.");
        }

        /** @var mixed $result */
        $result = (static fn(): mixed => require $file)();

        foreach ($classes as $class) {
            if ($result instanceof $class) {
                return $result;
            }
        }

        throw new RuntimeException(sprintf(
            '"%s" must return a %s, but returns %s.',
            $path,
            implode(' or a ', $classes),
            $result === 1 ? 'nothing' : get_debug_type($result),
        ));
    }
}
