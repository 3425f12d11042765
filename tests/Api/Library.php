<?php

declare(strict_types=1);

namespace Flow\Tests\Api;

use FilesystemIterator;
use RecursiveDirectoryIterator;
use RecursiveIteratorIterator;
use ReflectionClass;
use ReflectionFunction;

/** Finds all functions and classes below `php/`, internal ones included. */
final class Library
{
    /** @return list<ReflectionFunction> */
    public static function functions(): array
    {
        $functions = array_map(
            static fn(string $name): ReflectionFunction => new ReflectionFunction($name),
            get_defined_functions()['user'],
        );

        return array_values(array_filter($functions, static fn(ReflectionFunction $function): bool => str_starts_with(
            $function->getFileName(),
            self::root(),
        )));
    }

    /** @return list<ReflectionClass> interfaces, traits and enums too */
    public static function classes(): array
    {
        // Some classes extend those of a suggested library.
        require_once 'Doctrine/DBAL/autoload.php';
        require_once 'Psr/Http/Client/autoload.php';
        require_once 'Symfony/Component/Console/autoload.php';
        require_once 'Symfony/Component/HttpFoundation/autoload.php';

        $classes = [];
        $files = new RecursiveDirectoryIterator(self::root(), FilesystemIterator::SKIP_DOTS);

        foreach (new RecursiveIteratorIterator($files) as $path => $file) {
            // Files of functions have names in lower case.
            if (preg_match('/^[A-Z]\w*\.php$/', $file->getFilename()) === 1) {
                $classes[] = new ReflectionClass(strtr(substr($path, strlen(self::root()), -4), '/', '\\'));
            }
        }

        return $classes;
    }

    private static function root(): string
    {
        return dirname(__DIR__, 2) . '/php/';
    }
}
