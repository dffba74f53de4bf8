/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Sleepy 802.15.4 sensors on a circle send UDP readings over 6LoWPAN to a gateway at its centre.
 * Prints one JSON object. tools/lab/network.py supplies the costs from the benchmark.
 */

#include <cmath>
#include <iomanip>
#include <iostream>
#include <utility>

#include <ns3/basic-energy-source.h>
#include <ns3/boolean.h>
#include <ns3/command-line.h>
#include <ns3/config.h>
#include <ns3/constant-position-mobility-model.h>
#include <ns3/internet-stack-helper.h>
#include <ns3/ipv6-address-helper.h>
#include <ns3/ipv6-interface.h>
#include <ns3/ipv6-l3-protocol.h>
#include <ns3/lr-wpan-helper.h>
#include <ns3/lr-wpan-net-device.h>
#include <ns3/ndisc-cache.h>
#include <ns3/simulator.h>
#include <ns3/sixlowpan-helper.h>

#include "gateway-application.h"
#include "sensor-application.h"

using namespace ns3;
using namespace ioe;

namespace
{

constexpr double RADIUS_METRES = 10;
constexpr double SUPPLY_VOLTS = 3;
/** Two AA cells of 2,500 mAh. */
constexpr double BATTERY_JOULES = 2.5 * 3600 * SUPPLY_VOLTS;
constexpr uint16_t PAN_ID = 1;
constexpr uint32_t SENSORS_MAX = 1000;
/** Enough that random readings do not repeat; few enough for one IPv6 packet. */
constexpr uint32_t READING_BYTES_MIN = 8;
constexpr uint32_t READING_BYTES_MAX = 900;

struct Options {
	std::string scheme = "cls";
	uint32_t sensors = 10;
	uint32_t readings = 30;
	uint32_t readingBytes = 64;
	uint32_t tamperers = 0;
	Time period = Seconds(60);
};

Ptr<NodeEnergyModel> InstallBattery(const Ptr<LrWpanNetDevice> &radio)
{
	const auto battery = CreateObject<BasicEnergySource>();
	const auto model = CreateObject<NodeEnergyModel>();

	battery->SetInitialEnergy(BATTERY_JOULES);
	battery->SetSupplyVoltage(SUPPLY_VOLTS);
	battery->SetNode(radio->GetNode());
	battery->AppendDeviceEnergyModel(model);
	radio->GetNode()->AggregateObject(battery);
	model->SetEnergySource(battery);
	model->Follow(radio->GetPhy());
	return model;
}

/** Node 0 is the gateway. */
void Place(const Ptr<LrWpanNetDevice> &radio, uint32_t node, uint32_t sensors)
{
	const auto place = CreateObject<ConstantPositionMobilityModel>();
	const double angle = 2 * M_PI * node / sensors;
	const double radius = node == 0 ? 0 : RADIUS_METRES;

	place->SetPosition({radius * std::cos(angle), radius * std::sin(angle), 0});
	radio->GetPhy()->SetMobility(place);
}

/** Returns the gateway's link-local address. */
Ipv6Address InstallNetwork(const NodeContainer &nodes, const NetDeviceContainer &radios)
{
	InternetStackHelper internet;

	Config::SetDefault("ns3::Icmpv6L4Protocol::DAD", BooleanValue(false));
	internet.SetIpv4StackInstall(false);
	internet.Install(nodes);

	const Ipv6InterfaceContainer interfaces =
		Ipv6AddressHelper().AssignWithoutAddress(SixLowPanHelper().Install(radios));

	const Ipv6Address gateway = interfaces.GetAddress(0, 0);

	for (uint32_t i = 0; i < nodes.GetN(); i++) {
		const auto interface = nodes.Get(i)->GetObject<Ipv6L3Protocol>()->GetInterface(
			interfaces.GetInterfaceIndex(i));

		// There is no router, and a node that forwards does not solicit one.
		interface->SetForwarding(true);
		// A sleeping node would never hear the answer to a neighbour solicitation.
		if (i > 0) {
			NdiscCache::Entry *entry = interface->GetNdiscCache()->Add(gateway);

			entry->SetMacAddress(radios.Get(0)->GetAddress());
			entry->MarkPermanent();
		}
	}
	return gateway;
}

void PrintEnergy(const Ptr<NodeEnergyModel> &model, const Ptr<Node> &node)
{
	const NodeEnergyModel::Breakdown joules = model->GetBreakdown();

	std::cout << R"({"processor": )" << joules.processor << R"(, "transmit": )"
		  << joules.transmit << R"(, "receive": )" << joules.receive << R"(, "sleep": )"
		  << joules.sleep << R"(, "drawn": )"
		  << BATTERY_JOULES - node->GetObject<BasicEnergySource>()->GetRemainingEnergy()
		  << "}";
}

void PrintResults(const Traffic &traffic, const NodeContainer &nodes,
		  const std::vector<Ptr<NodeEnergyModel>> &energy)
{
	const char *separator = "";

	std::cout << std::setprecision(12) << R"({"sent": )" << traffic.takenAt.size()
		  << R"(, "sent_bytes": )" << traffic.messageBytes << R"(, "refused": )"
		  << traffic.refused << R"(, "false_readings": )" << traffic.falseReadings
		  << R"(, "latencies": [)";
	for (const auto &[reading, latency] : traffic.latencies) {
		std::cout << std::exchange(separator, ", ") << latency.GetSeconds();
	}
	std::cout << R"(], "joules": [)";
	for (uint32_t i = 0; i < nodes.GetN(); i++) {
		std::cout << (i == 0 ? "" : ", ");
		PrintEnergy(energy[i], nodes.Get(i));
	}
	std::cout << "]}\n";
}

void Simulate(const Options &options, Traffic &traffic)
{
	const NodeContainer nodes(options.sensors + 1);
	LrWpanHelper lrWpan;
	const NetDeviceContainer radios = lrWpan.Install(nodes);
	std::vector<Ptr<NodeEnergyModel>> energy;

	lrWpan.AssociateToPan(radios, PAN_ID);
	lrWpan.AssignStreams(radios, options.sensors);

	const Ipv6Address gateway = InstallNetwork(nodes, radios);

	for (uint32_t i = 0; i < nodes.GetN(); i++) {
		const auto radio = DynamicCast<LrWpanNetDevice>(radios.Get(i));

		Place(radio, i, options.sensors);
		energy.push_back(InstallBattery(radio));
		if (i == 0) {
			nodes.Get(i)->AddApplication(
				CreateObject<GatewayApplication>(&traffic, energy[i]));
			continue;
		}
		radio->GetMac()->SetRxOnWhenIdle(false);
		nodes.Get(i)->AddApplication(CreateObject<SensorApplication>(
			&traffic, energy[i],
			SensorApplication::Settings{i - 1, gateway, options.readings,
						    options.readingBytes, options.period,
						    i <= options.tamperers}));
	}

	// Time for the last messages to arrive and be checked.
	const Time drain = Seconds(5);

	Simulator::Stop(options.period * options.readings + drain);
	Simulator::Run();
	PrintResults(traffic, nodes, energy);
	Simulator::Destroy();
}

} // namespace

int main(int argc, char *argv[])
{
	Options options;
	Traffic traffic;
	CommandLine command;

	command.AddValue("scheme", "none, cls or gsc", options.scheme);
	command.AddValue("sensors", "Number of sensors", options.sensors);
	command.AddValue("readings", "Readings from each sensor", options.readings);
	command.AddValue("readingBytes", "Size of a reading", options.readingBytes);
	command.AddValue("period", "Each sensor takes one reading in this time", options.period);
	command.AddValue("tamperers", "Sensors whose messages are altered", options.tamperers);
	command.AddValue("protectCost", "A sensor's processor time per reading",
			 traffic.protectCost);
	command.AddValue("checkCost", "The gateway's processor time per message",
			 traffic.checkCost);
	command.AddValue("firstCheckCost", "The same for a new cls peer", traffic.firstCheckCost);
	command.Parse(argc, argv);

	if (options.sensors < 1 || options.sensors > SENSORS_MAX ||
	    options.readingBytes < READING_BYTES_MIN || options.readingBytes > READING_BYTES_MAX ||
	    !options.period.IsStrictlyPositive()) {
		std::cerr << "--sensors must be 1 to " << SENSORS_MAX << ", --readingBytes "
			  << READING_BYTES_MIN << " to " << READING_BYTES_MAX
			  << ", and --period positive\n";
		return EXIT_FAILURE;
	}
	traffic.protection = Protection::Create(options.scheme, options.sensors);
	if (!traffic.protection) {
		std::cerr << "--scheme must be none, cls or gsc\n";
		return EXIT_FAILURE;
	}
	Simulate(options, traffic);
	return EXIT_SUCCESS;
}
