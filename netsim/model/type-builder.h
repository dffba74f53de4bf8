/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_TYPE_BUILDER_H_
#define IOE_NETSIM_TYPE_BUILDER_H_

#include <ns3/boolean.h>
#include <ns3/double.h>
#include <ns3/nstime.h>
#include <ns3/object.h>
#include <ns3/trace-source-accessor.h>
#include <ns3/traced-callback.h>
#include <ns3/uinteger.h>

namespace ioe
{

/** Builds an ns-3 TypeId, with each attribute's accessor and checker chosen by its member's type.
 */
template <typename T, typename Parent = ns3::Object> class TypeBuilder
{
public:
	explicit TypeBuilder(const std::string &name) : m_id("ioe::" + name)
	{
		m_id.SetParent<Parent>().SetGroupName("Ioe");
	}

	TypeBuilder &Attribute(const char *name, const char *help, const ns3::Time &initial,
			       ns3::Time T::*member)
	{
		m_id.AddAttribute(name, help, ns3::TimeValue(initial),
				  ns3::MakeTimeAccessor(member),
				  ns3::MakeTimeChecker(ns3::Time(0)));
		return *this;
	}

	TypeBuilder &Attribute(const char *name, const char *help, double initial,
			       double T::*member)
	{
		m_id.AddAttribute(name, help, ns3::DoubleValue(initial),
				  ns3::MakeDoubleAccessor(member),
				  ns3::MakeDoubleChecker<double>());
		return *this;
	}

	TypeBuilder &Attribute(const char *name, const char *help, uint32_t initial,
			       uint32_t T::*member)
	{
		m_id.AddAttribute(name, help, ns3::UintegerValue(initial),
				  ns3::MakeUintegerAccessor(member),
				  ns3::MakeUintegerChecker<uint32_t>());
		return *this;
	}

	TypeBuilder &Attribute(const char *name, const char *help, bool initial, bool T::*member)
	{
		m_id.AddAttribute(name, help, ns3::BooleanValue(initial),
				  ns3::MakeBooleanAccessor(member), ns3::MakeBooleanChecker());
		return *this;
	}

	template <typename Source>
	TypeBuilder &Trace(const char *name, const char *help, Source T::*member)
	{
		m_id.AddTraceSource(name, help, ns3::MakeTraceSourceAccessor(member),
				    "ns3::TracedCallback");
		return *this;
	}

	ns3::TypeId Build() const
	{
		return m_id;
	}

private:
	ns3::TypeId m_id;
};

} // namespace ioe

#endif /* IOE_NETSIM_TYPE_BUILDER_H_ */
