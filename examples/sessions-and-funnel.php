<?php

// Cuts each user's events into sessions at pauses of over 30 minutes, and prints a funnel for each day, as CSV: how many
// sessions had a view, a cart after that, and a purchase after that.
//
//     php examples/sessions-and-funnel.php examples/data/visits.csv

declare(strict_types=1);

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\date_diff;
use function Flow\ETL\DSL\lag;
use function Flow\ETL\DSL\min;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\window;

require __DIR__ . '/../vendor/autoload.php';

if ($argc !== 2) {
    fwrite(STDERR, "Usage: sessions-and-funnel.php <visits>\n");
    exit(2);
}

$history = window()->partitionBy('user_id')->orderBy('at');
$pause = date_diff(lag('at')->over($history), ref('at'), 'second');

// A step counts only if the session has had the one before it.
$session = window()->partitionBy('user_id', 'session')->orderBy('at');
$view = ref('event')->equals('view');
$cart = ref('event')->equals('cart')->and(count()->filter($view)->over($session)->greaterThan(0));
$purchase = ref('event')->equals('purchase')->and(count()->filter($cart)->over($session)->greaterThan(0));

data_frame()
    ->read(from_csv($argv[1]))
    ->withColumn('session', count()->filter($pause->greaterThan(30 * 60))->over($history))
    ->groupBy('user_id', 'session')
    ->aggregate(
        min('at')->as('start'),
        count()->filter($view)->as('views'),
        count()->filter($cart)->as('carts'),
        count()->filter($purchase)->as('purchases'),
    )
    ->groupBy(ref('start')->toDate()->as('day'))
    ->aggregate(
        count()->as('sessions'),
        count()->filter(ref('views')->greaterThan(0))->as('viewed'),
        count()->filter(ref('carts')->greaterThan(0))->as('carted'),
        count()->filter(ref('purchases')->greaterThan(0))->as('purchased'),
    )
    ->sortBy('day')
    ->write(to_csv('php://output'))
    ->run();
